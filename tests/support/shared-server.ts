import { hasPostgres, startPostgres } from "./postgres.ts";

/** One PostgreSQL for the whole run, with a migrated database to copy: a tenth of the cost of an embedded one. */
export default async function sharedServer() {
  // Two tiers ask for it.
  if (process.env.TEST_TEMPLATE_URL || !hasPostgres()) return;
  const server = await startPostgres();
  process.env.TEST_TEMPLATE_URL = await server.createDatabase();
  const { openDatabase } = await import("../../src/db/connection/database.ts");
  await (await openDatabase(process.env.TEST_TEMPLATE_URL, "")).engine.close();
  return server.close;
}
