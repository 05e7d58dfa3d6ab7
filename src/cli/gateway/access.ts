import { existsSync } from "node:fs";
import { API, type ErrorReply } from "../../contracts/api/index.ts";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import type { Engine } from "../../db/connection/engine.ts";
import type { Db } from "../../db/connection/transaction.ts";
import { dataFolder } from "../../gateway/config.ts";

/** A running gateway's address or, without one, where its database is. */
export interface AccessFlags {
  url?: string;
  dataDir?: string;
}

/** Asks a running gateway as the holder of SENTINEL_TOKEN. */
export async function requestGateway(url: string, method: string, path: string, body?: object): Promise<Response> {
  const token = process.env.SENTINEL_TOKEN?.trim();
  if (!token) throw new InputError("With --url, set SENTINEL_TOKEN to your token.");
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const request = { method, headers, body: body && JSON.stringify(body) };
  return fetch(`${url.replace(/(?<!\/)\/+$/, "")}${API}${path}`, request).catch((error) => {
    throw new InputError(`Cannot reach the gateway at ${url}: ${messageOf(error.cause ?? error)}`);
  });
}

/** As `requestGateway`, for a reply in JSON. A refusal is thrown. */
export async function callGateway<Reply>(url: string, method: string, path: string, body?: object): Promise<Reply> {
  const response = await requestGateway(url, method, path, body);
  const reply = await response.json().catch(() => undefined);
  if (response.ok && reply) return reply as Reply;
  const message = (reply as Partial<ErrorReply> | undefined)?.error?.message;
  throw new InputError(message ?? `${url} answered ${response.status}, and not as a Sentinel gateway does.`);
}

/** Opens DATABASE_URL, or else the embedded database, which one process has at a time. */
export async function withEngine<Result>(
  flags: AccessFlags,
  missing: "create" | "refuse",
  ifLocked: string,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const [{ embeddedFolder, openEngine }, { lockFolder }] = await Promise.all([
    import("../../db/connection/database.ts"),
    import("../../db/connection/folder-lock.ts"),
  ]);
  const [url, dataDir] = [process.env.DATABASE_URL?.trim(), dataFolder(flags.dataDir, process.env)];
  if (!url && missing === "refuse" && !existsSync(embeddedFolder(dataDir))) {
    throw new InputError(`There is no database in ${dataDir}. Give --data-dir, or set DATABASE_URL.`);
  }
  const unlock = url ? undefined : await lockFolder(dataDir, ifLocked);
  try {
    const engine = await openEngine(url, dataDir);
    return await work(engine).finally(engine.close);
  } finally {
    await unlock?.();
  }
}

export function withDatabase<Result>(
  flags: AccessFlags,
  missing: "create" | "refuse",
  work: (db: Db) => Promise<Result>,
): Promise<Result> {
  return withEngine(flags, missing, "Reach a running gateway with --url.", async (engine) => {
    const { migrateDatabase } = await import("../../db/connection/database.ts");
    return work((await migrateDatabase(engine)).db);
  });
}
