import { join } from "node:path";
import type { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { drizzle } from "drizzle-orm/node-postgres";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import { packagePath } from "../config/package.ts";
import { openCheckpointer } from "./checkpoints.ts";
import type { Engine } from "./engine.ts";
import { openQueue, type Queue } from "./queue.ts";
import { openServer } from "./server.ts";
import type { Db } from "./transaction.ts";

export interface Database {
  db: Db;
  engine: Engine;
  queue: Queue;
  checkpointer: PostgresSaver;
}

export function embeddedFolder(dataDir: string): string {
  return join(dataDir, "postgres");
}

/** Opens the server at `url` or, without one, the embedded database in `dataDir`, whose lock the caller holds. */
export async function openDatabase(url: string | undefined, dataDir: string, poolSize?: number): Promise<Database> {
  const engine = url
    ? await openServer(url, poolSize)
    : await (await import("./embedded.ts")).openEmbedded(embeddedFolder(dataDir));
  const db = drizzle(engine.pool);
  const checkpointer = openCheckpointer(engine.pool);
  const queue = openQueue(engine.pool);
  try {
    await engine.exclusively(async () => {
      await migrate(db, { migrationsFolder: packagePath("dist/db/migrations") });
      await checkpointer.setup();
      await queue.install();
    });
  } catch (error) {
    await engine.close();
    throw error;
  }
  return { db, engine, queue, checkpointer };
}

export async function ping(db: Db): Promise<void> {
  await db.$client.query("select 1");
}
