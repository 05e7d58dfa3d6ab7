import { join } from "node:path";
import type { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import { packagePath } from "../../config/package.ts";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import { openQueue, type Queue } from "../queue/queue.ts";
import { openCheckpointer } from "../runs/checkpoints.ts";
import { pendingUpgrades } from "../schema/upgrades.ts";
import type { Engine } from "./engine.ts";
import { openServer } from "./server.ts";
import { type Db, withoutParameters } from "./transaction.ts";

export const MIGRATIONS = { migrationsFolder: packagePath("dist/db/migrations") };
const INSUFFICIENT_PRIVILEGE = "42501";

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

function explainFailure(error: unknown): never {
  const cause = withoutParameters(error) as { code?: string };
  const advice = cause.code === INSUFFICIENT_PRIVILEGE ? " The role in DATABASE_URL should own the database." : "";
  throw new InputError(`Cannot migrate the database: ${messageOf(cause)}.${advice}`);
}

/** Each may be interrupted, and is then done again. */
const UPGRADES: Record<string, (db: Db) => Promise<void>> = {
  mask_stored_text: async (db) => (await import("../runs/stored-text.ts")).maskStoredText(db),
};

async function finishUpgrades(db: Db): Promise<void> {
  for (const { name } of await db.select().from(pendingUpgrades)) {
    const upgrade = UPGRADES[name];
    // One that is not known here is a later release's.
    if (!upgrade) continue;
    await upgrade(db).catch(explainFailure);
    await db.delete(pendingUpgrades).where(eq(pendingUpgrades.name, name));
  }
}

/** Of processes that start together, the first migrates and the others find nothing to do. */
export async function migrateDatabase(engine: Engine): Promise<Database> {
  const [db, checkpointer, queue] = [drizzle(engine.pool), openCheckpointer(engine.pool), openQueue(engine.pool)];
  await engine.exclusively(async () => {
    await migrate(db, MIGRATIONS).catch(explainFailure);
    await checkpointer.setup();
    await queue.install();
    await finishUpgrades(db);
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
