import { and, type Column, eq, type SQL } from "drizzle-orm";
import type { Health, Page, PlaceQuery } from "../../contracts/api/index.ts";
import { inScope, namedIfGiven, readPage, type Scope } from "../connection/filters.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { IS_WAITING } from "../runs/runs.ts";
import { environments } from "../schema/environments.ts";
import { runs } from "../schema/runs.ts";

/** One environment of one repository. */
export interface Place {
  repo: string;
  env: string;
}

type Placed = Record<keyof Place, Column>;

export function at(table: Placed, { repo, env }: Place): SQL | undefined {
  return and(eq(table.repo, repo), eq(table.env, env));
}

export function matching(table: Placed, query: PlaceQuery, scope: Scope): SQL | undefined {
  return and(inScope(table.repo, scope), namedIfGiven(table.repo, query.repo), namedIfGiven(table.env, query.env));
}

export async function addEnvironment(tx: Tx, { repo, env }: Place): Promise<void> {
  await tx.insert(environments).values({ repo, env }).onConflictDoNothing();
}

export async function setHealth(tx: Tx, place: Place, health: Health): Promise<void> {
  await addEnvironment(tx, place);
  await tx.update(environments).set({ health }).where(at(environments, place));
}

export async function healthOf(db: Queries, place: Place): Promise<Health> {
  return (await db.select().from(environments).where(at(environments, place)))[0]?.health ?? "stable";
}

export async function countWaiting(db: Queries, place: Place): Promise<number> {
  return db.$count(runs, and(at({ repo: runs.repo, env: runs.to_env }, place), IS_WAITING));
}

export async function listEnvironments(db: Queries, query: PlaceQuery, scope: Scope): Promise<Page<Place>> {
  const { repo, env } = environments;
  const wanted = matching(environments, query, scope);
  const rows = db.select({ repo, env }).from(environments).where(wanted).orderBy(repo, env);
  return readPage(query, rows, await db.$count(environments, wanted));
}
