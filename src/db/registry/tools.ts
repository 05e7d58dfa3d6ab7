import { and, asc, desc, eq, getTableColumns, ne, type SQL, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Page } from "../../contracts/api/index.ts";
import type { ToolManifest, ToolQuery, ToolSummary } from "../../contracts/registry/tools.ts";
import { equalIfGiven, readPage } from "../connection/filters.ts";
import { type Queries, type Tx, theRow } from "../connection/transaction.ts";
import { toolManifests, toolNames, tools } from "../schema/registry.ts";

const { id, precedence, words: _words, scheduled_at: _scheduled, ...summary } = getTableColumns(tools);
export const SUMMARY_COLUMNS = summary;

export interface StoredTool {
  id: number;
  summary: ToolSummary;
  manifest: ToolManifest;
  owner: string;
}

/** Gives the name to `owner` if it is free, holds it until `tx` ends, and returns whose it is. */
export async function lockName(tx: Tx, name: string, owner: string): Promise<string> {
  await tx.insert(toolNames).values({ name, owner }).onConflictDoNothing();
  return theRow(await tx.select().from(toolNames).where(eq(toolNames.name, name)).for("no key update")).owner;
}

/** A pre-release comes before its release. Two of one release go by the order of their pushes. */
function precedenceOf(version: string): string {
  const [release = "", label] = version.split("-");
  const numbers = release.split(".").map((part) => part.padStart(9, "0"));
  return `${numbers.join("")}${label === undefined ? 1 : 0}`;
}

/** The new version's id, or undefined when it is there already. */
export async function insertTool(tx: Tx, manifest: ToolManifest, author: string): Promise<number | undefined> {
  const { name, version, description, capability, cost_per_call_usd, p95_latency_ms } = manifest;
  const searched = `${name} ${description}`.replace(/[-\0]/g, " ");
  const [row] = await tx
    .insert(tools)
    .values({
      ...{ name, version, description, capability, author, cost_per_call_usd, p95_latency_ms },
      kind: manifest.command ? "command" : "endpoint",
      precedence: precedenceOf(version),
      words: sql`strip(to_tsvector('english', ${searched}))`,
    })
    .onConflictDoNothing()
    .returning({ id });
  if (row) await tx.insert(toolManifests).values({ tool_id: row.id, manifest: JSON.stringify(manifest) });
  return row?.id;
}

export interface WantedTool {
  id?: number;
  name?: string;
  version?: string;
  capability?: string;
}

function matching({ name, version, capability }: WantedTool): SQL | undefined {
  return and(
    equalIfGiven(tools.name, name),
    equalIfGiven(tools.version, version),
    equalIfGiven(tools.capability, capability),
  );
}

/**
 * The best version that matches: an eligible one if there is any, the most reliable, then the highest. In a tie the
 * older name stays, so that a newcomer has to be better to take over a capability.
 */
export async function findTool(db: Queries, wanted: WantedTool): Promise<StoredTool | undefined> {
  const [row] = await db
    .select({ id, summary, manifest: toolManifests.manifest, owner: toolNames.owner })
    .from(tools)
    .innerJoin(toolNames, eq(toolNames.name, tools.name))
    .innerJoin(toolManifests, eq(toolManifests.tool_id, id))
    .where(and(matching(wanted), wanted.id === undefined ? undefined : eq(id, wanted.id)))
    .orderBy(
      sql`${tools.standing} <> 'eligible', ${tools.standing} = 'deprecated'`,
      ...[desc(tools.reliability), asc(toolNames.claimed_at), desc(precedence), desc(id)],
    )
    .limit(1);
  return row && { ...row, manifest: JSON.parse(row.manifest) };
}

/** A version of the name that has another capability and is not deprecated. */
export async function findOtherCapability(
  db: Queries,
  { name, capability }: Pick<ToolManifest, "name" | "capability">,
): Promise<ToolSummary | undefined> {
  const other = and(eq(tools.name, name), ne(tools.capability, capability), ne(tools.standing, "deprecated"));
  return (await db.select(summary).from(tools).where(other).limit(1))[0];
}

/** Holds the version until `tx` ends, and returns it as it now stands. */
export async function lockTool(tx: Tx, toolId: number): Promise<ToolSummary> {
  return theRow(await tx.select(summary).from(tools).where(eq(id, toolId)).for("no key update"));
}

export async function updateTool(
  tx: Tx,
  toolId: number,
  values: PgUpdateSetSource<typeof tools>,
): Promise<ToolSummary> {
  return theRow(await tx.update(tools).set(values).where(eq(id, toolId)).returning(summary));
}

/** By name, and the highest version first. */
export async function listTools(db: Queries, query: ToolQuery): Promise<Page<ToolSummary>> {
  const wanted = and(matching(query), equalIfGiven(tools.standing, query.standing));
  const rows = db.select(summary).from(tools).where(wanted).orderBy(tools.name, desc(precedence), desc(id));
  return readPage(query, rows, await db.$count(tools, wanted));
}

/** For the tables that refer to a version. */
export function idsOfTools(wanted: WantedTool): SQL | undefined {
  const condition = matching(wanted);
  return condition && sql`(select ${id} from ${tools} where ${condition})`;
}
