import { eq } from "drizzle-orm";
import type { KnownRepository, Page, Paging } from "../../contracts/api/index.ts";
import type { Settings } from "../../contracts/settings/settings.ts";
import { inScope, readPage, type Scope } from "../connection/filters.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { type RepositoryRow, repositories } from "../schema/environments.ts";

export async function findRepository(db: Queries, name: string): Promise<RepositoryRow | undefined> {
  return (await db.select().from(repositories).where(eq(repositories.name, name)))[0];
}

export async function repositoryNamesAt(db: Queries, url: string): Promise<string[]> {
  const rows = await db.select({ name: repositories.name }).from(repositories).where(eq(repositories.url, url));
  return rows.map((row) => row.name);
}

export async function saveRepository(tx: Tx, repository: KnownRepository & { settings?: Settings }): Promise<void> {
  await tx.insert(repositories).values(repository).onConflictDoUpdate({ target: repositories.name, set: repository });
}

export async function listRepositories(db: Queries, paging: Paging, scope: Scope): Promise<Page<KnownRepository>> {
  const { name, url, default_branch } = repositories;
  const rows = db.select({ name, url, default_branch }).from(repositories).where(inScope(name, scope)).orderBy(name);
  return readPage(paging, rows, await db.$count(repositories, inScope(name, scope)));
}
