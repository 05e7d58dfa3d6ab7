import { and, eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import type { Discovery, DiscoveryQuery, RankedTool, ToolManifest } from "../../contracts/registry/tools.ts";
import { equalIfGiven } from "../connection/filters.ts";
import { type Queries, theRow } from "../connection/transaction.ts";
import { toolManifests, tools } from "../schema/registry.ts";
import { SUMMARY_COLUMNS } from "./tools.ts";
import { toolVectors } from "./vectors.ts";

const [SIMILARITY_WEIGHT, RELIABILITY_WEIGHT] = [0.4, 0.6];
const DEFAULT_LIMIT = 5;

/** What a description is compared with. Versions less similar than `floor` do not match. */
export type Likeness = { floor: number } & ({ words: string } | { model: string; embedding: number[] });

export interface Matches extends Pick<Discovery, "items" | "excluded"> {
  /** Versions that could not be compared, since they have no embedding yet. */
  unembedded: number;
}

type Ranked = Pick<RankedTool, "similarity" | "score"> & { id: number };
type Tally = Discovery["excluded"] & { unembedded: number; ranked: Ranked[] };

function similarityTo(likeness: Likeness | undefined): { similarity: SQL; source: SQL } {
  if (!likeness) return { similarity: sql`null::float8`, source: sql`` };
  if ("embedding" in likeness) {
    return {
      similarity: sql`1 - (${toolVectors.embedding} <=> ${JSON.stringify(likeness.embedding)}::vector)`,
      source: sql`left join ${toolVectors} on ${toolVectors.tool_id} = ${tools.id} and ${toolVectors.model} = ${likeness.model}`,
    };
  }
  // The share of the query's words, stemmed, that the name and description hold.
  const terms = sql`tsvector_to_array(to_tsvector('english', ${likeness.words.replace(/[-\0]/g, " ")}))`;
  return {
    similarity: sql`(length(${tools.words}) - length(ts_delete(${tools.words}, ${terms})))::float8 / greatest(cardinality(${terms}), 1)`,
    source: sql``,
  };
}

/** A tool that declares no cost or latency passes no filter on it. */
function filtersOf({ capability, max_cost_usd, max_latency_ms }: DiscoveryQuery): SQL | undefined {
  return and(
    inArray(tools.standing, ["eligible", "gated", "circuit_broken"]),
    equalIfGiven(tools.capability, capability),
    max_cost_usd === undefined ? undefined : lte(tools.cost_per_call_usd, max_cost_usd),
    max_latency_ms === undefined ? undefined : lte(tools.p95_latency_ms, max_latency_ms),
  );
}

/** Every version is compared: an approximate index could miss the most reliable match, and miscount the excluded. */
async function tally(db: Queries, query: DiscoveryQuery, likeness: Likeness | undefined): Promise<Tally> {
  const { similarity, source } = similarityTo(likeness);
  const score = likeness
    ? sql`${SIMILARITY_WEIGHT}::float8 * similarity + ${RELIABILITY_WEIGHT}::float8 * reliability`
    : sql`reliability`;
  const { rows } = await db.execute<Tally>(sql`
    with compared as materialized (
      select ${tools.id}, name, precedence, standing, reliability, ${similarity} as similarity
      from ${tools} ${source} where ${filtersOf(query)}
    ), matched as (
      select *, ${score} as score from compared where ${likeness ? sql`similarity >= ${likeness.floor}` : sql`true`}
    ), best as (
      select distinct on (name collate "C") id, name, similarity, score from matched where standing = 'eligible'
      order by name collate "C", score desc, precedence collate "C" desc, id desc
    ), top as (
      select * from best order by score desc, name collate "C" limit ${query.limit ?? DEFAULT_LIMIT}
    )
    select
      (select coalesce(json_agg(top order by score desc, name collate "C"), '[]') from top) as ranked,
      ${likeness ? sql`(select count(*)::int from compared where similarity is null)` : sql`0`} as unembedded,
      count(*) filter (where standing = 'gated')::int as gated,
      min(reliability) filter (where standing = 'gated') as lowest_reliability,
      count(*) filter (where standing = 'circuit_broken')::int as circuit_broken
    from matched`);
  return theRow(rows);
}

/** The best version of each name, best first. */
export async function searchTools(db: Queries, query: DiscoveryQuery, likeness?: Likeness): Promise<Matches> {
  const { ranked, unembedded, ...excluded } = await tally(db, query, likeness);
  const rows = await db
    .select({ id: tools.id, summary: SUMMARY_COLUMNS, manifest: toolManifests.manifest })
    .from(tools)
    .innerJoin(toolManifests, eq(toolManifests.tool_id, tools.id))
    .where(
      inArray(
        tools.id,
        ranked.map(({ id }) => id),
      ),
    );
  const items = ranked.map(({ id, similarity, score }) => {
    const { summary, manifest } = theRow(rows.filter((row) => row.id === id));
    const { input_schema, output_schema }: ToolManifest = JSON.parse(manifest);
    return { ...summary, similarity, score, input_schema, output_schema };
  });
  return { items, excluded, unembedded };
}
