import { and, desc, eq, gt, type SQL, sql } from "drizzle-orm";
import type { CampaignQuery, CampaignSummary, Turn } from "../../contracts/api/campaigns.ts";
import type { Page } from "../../contracts/api/index.ts";
import type { Board } from "../../contracts/campaigns/board.ts";
import type { Entry } from "../../contracts/campaigns/entries.ts";
import { equalIfGiven, inScope, namedIfGiven, readPage, type Scope } from "../connection/filters.ts";
import { type Queries, type Tx, theRow } from "../connection/transaction.ts";
import {
  type CampaignRow,
  campaignCommits,
  campaignEntries,
  campaignJobs,
  campaigns,
  campaignTurns,
  type JobRow,
} from "../schema/campaigns.ts";

export async function insertCampaign(tx: Tx, campaign: typeof campaigns.$inferInsert): Promise<void> {
  await tx.insert(campaigns).values(campaign);
}

export async function findCampaign(db: Queries, id: string): Promise<CampaignRow | undefined> {
  return (await db.select().from(campaigns).where(eq(campaigns.id, id)))[0];
}

export async function lockCampaign(tx: Tx, id: string): Promise<CampaignRow> {
  return theRow(await tx.select().from(campaigns).where(eq(campaigns.id, id)).for("no key update"));
}

export async function saveBoard(tx: Tx, id: string, board: Board): Promise<void> {
  await tx.update(campaigns).set({ board, status: board.status }).where(eq(campaigns.id, id));
}

export async function searchCampaigns(db: Queries, query: CampaignQuery, scope: Scope): Promise<Page<CampaignSummary>> {
  const { id, repo, run_id, question, status, created_at } = campaigns;
  const wanted = and(
    inScope(repo, scope),
    namedIfGiven(repo, query.repo),
    equalIfGiven(run_id, query.run_id),
    equalIfGiven(status, query.status),
  );
  const rows = db.select({ id, repo, run_id, question, status, created_at }).from(campaigns).where(wanted);
  return readPage(query, rows.orderBy(desc(created_at), id), await db.$count(campaigns, wanted));
}

export async function insertEntry(tx: Tx, campaign_id: string, entry: Entry): Promise<void> {
  await tx.insert(campaignEntries).values({ ...entry, campaign_id });
}

export async function readEntries(db: Queries, id: string, after = 0): Promise<Entry[]> {
  const wanted = and(eq(campaignEntries.campaign_id, id), gt(campaignEntries.seq, after));
  const rows = await db.select().from(campaignEntries).where(wanted).orderBy(campaignEntries.seq);
  return rows.map(({ campaign_id: _, ...entry }) => entry as Entry);
}

function isTurn(id: string, seq: number): SQL | undefined {
  return and(eq(campaignTurns.campaign_id, id), eq(campaignTurns.seq, seq));
}

export async function insertTurn(tx: Tx, campaign_id: string, seq: number, assignment: string): Promise<void> {
  await tx.insert(campaignTurns).values({ campaign_id, seq, assignment });
}

export async function findTurn(db: Queries, id: string, turn: number): Promise<Turn | undefined> {
  const { seq, assignment, tokens } = campaignTurns;
  return (await db.select({ seq, assignment, tokens }).from(campaignTurns).where(isTurn(id, turn)))[0];
}

/** Returns what all the campaign's turns have now spent, those under way included. */
export async function chargeTurn(db: Queries, id: string, seq: number, tokens: number): Promise<number> {
  await db.update(campaignTurns).set({ tokens }).where(isTurn(id, seq));
  const total = sql`sum(${campaignTurns.tokens})`.mapWith(Number);
  return theRow(await db.select({ total }).from(campaignTurns).where(eq(campaignTurns.campaign_id, id))).total;
}

export async function savePack(db: Queries, campaign_id: string, commit: string, pack: Buffer): Promise<void> {
  await db.insert(campaignCommits).values({ campaign_id, commit, pack }).onConflictDoNothing();
}

export async function readPack(db: Queries, id: string, commit: string): Promise<Buffer> {
  const wanted = and(eq(campaignCommits.campaign_id, id), eq(campaignCommits.commit, commit));
  return theRow(await db.select().from(campaignCommits).where(wanted)).pack;
}

export async function saveJob(db: Queries, job: JobRow): Promise<void> {
  const target = [campaignJobs.campaign_id, campaignJobs.run, campaignJobs.key];
  await db.insert(campaignJobs).values(job).onConflictDoUpdate({ target, set: job });
}

export function jobsOf(db: Queries, id: string, run: number): Promise<JobRow[]> {
  return db
    .select()
    .from(campaignJobs)
    .where(and(eq(campaignJobs.campaign_id, id), eq(campaignJobs.run, run)));
}
