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

export const MIGRATIONS = { migrationsFolder: packagePath("dist/db/migrations") };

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
export async function openEngine(url: string | undefined, dataDir: string, poolSize?: number): Promise<Engine> {
  return url ? openServer(url, poolSize) : (await import("./embedded.ts")).openEmbedded(embeddedFolder(dataDir));
}

/** Of processes that start together, the first migrates and the others find nothing to do. */
export async function migrateDatabase(engine: Engine): Promise<Database> {
  const [db, checkpointer, queue] = [drizzle(engine.pool), openCheckpointer(engine.pool), openQueue(engine.pool)];
  await engine.exclusively(async () => {
    await migrate(db, MIGRATIONS);
    await checkpointer.setup();
    await queue.install();
  });
  return { db, engine, queue, checkpointer };
}

export async function openDatabase(url: string | undefined, dataDir: string, poolSize?: number): Promise<Database> {
  const engine = await openEngine(url, dataDir, poolSize);
  return migrateDatabase(engine).catch(async (error) => {
    await engine.close();
    throw error;
  });
}

export async function ping(db: Db): Promise<void> {
  await db.$client.query("select 1");
}
