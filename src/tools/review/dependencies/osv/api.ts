import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../../contracts/errors.ts";
import type { PackageVersion } from "../ecosystems/index.ts";
import { type Advisory, type AdvisorySource, toAdvisory } from "./advisory.ts";

const OSV_API = "https://api.osv.dev";
const MAX_QUERIES_PER_CALL = 1000;
const MAX_PAGES = 50;
const PARALLEL_CALLS = 16;
const TRIES = 3;
const FIRST_PAUSE_MS = 100;
/** A batch takes OSV longer the more it holds. */
const TIMEOUT_MS = { each: 3000, perQuery: 20 };
const NOT_FOUND = 404;

interface BatchReply {
  results?: { vulns?: { id: string }[]; next_page_token?: string }[];
}

class Refusal extends Error {}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function networkFault(error: unknown): string {
  const { cause } = error as { cause?: { message?: string; code?: string } };
  return cause?.message || cause?.code || messageOf(error);
}

export function osvApi(signal: AbortSignal, address: string = OSV_API): AdvisorySource {
  async function call(path: string, queries?: object[]): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      try {
        const timeout = AbortSignal.timeout(TIMEOUT_MS.each + TIMEOUT_MS.perQuery * (queries?.length ?? 0));
        const response = await fetch(`${address.replace(/\/$/, "")}/v1/${path}`, {
          signal: AbortSignal.any([signal, timeout]),
          headers: { "content-type": "application/json" },
          ...(queries && { method: "POST", body: JSON.stringify({ queries }) }),
        });
        if (response.ok) return await response.json();
        await response.body?.cancel();
        if (response.status === NOT_FOUND && !queries) return undefined;
        const passing = response.status >= 500 || response.status === 429;
        throw new (passing ? Error : Refusal)(`status ${response.status}`);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Refusal || attempt === TRIES)
          throw new Error(`OSV did not answer (${networkFault(error)})`);
        await sleep(FIRST_PAUSE_MS * 2 ** (attempt - 1), undefined, { signal });
      }
    }
  }

  /** A batch gives only ids, and pages each query on its own. */
  async function idsAffecting(versions: PackageVersion[]): Promise<string[][]> {
    const lookups = versions.map(({ ecosystem, name, version }) => ({
      query: { package: { ecosystem, name }, version, page_token: undefined as string | undefined },
      ids: [] as string[],
      pages: 0,
    }));
    const waiting = [...lookups];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MAX_QUERIES_PER_CALL);
      const queries = batch.map(({ query }) => query);
      const { results } = (await call("querybatch", queries)) as BatchReply;
      if (results?.length !== batch.length) throw new Error("OSV did not answer every query");
      for (const [index, lookup] of batch.entries()) {
        lookup.ids.push(...(results[index]?.vulns ?? []).map(({ id }) => id));
        lookup.query.page_token = results[index]?.next_page_token;
        if (++lookup.pages > MAX_PAGES) throw new Error(`OSV's answer has over ${MAX_PAGES} pages`);
        if (lookup.query.page_token) waiting.push(lookup);
      }
    }
    return lookups.map(({ ids }) => ids);
  }

  const records = new Map<string, Advisory | undefined>();
  async function byId(id: string): Promise<Advisory | undefined> {
    if (!records.has(id)) {
      const record = await call(`vulns/${encodeURIComponent(id)}`);
      records.set(id, record === undefined ? undefined : toAdvisory(record as Advisory));
    }
    return records.get(id);
  }

  return {
    byId,
    async affecting(versions) {
      const lists = await idsAffecting(versions);
      const queue = new Set(lists.flat()).values();
      const fetchQueued = async (): Promise<void> => {
        for (const id of queue) await byId(id);
      };
      await Promise.all(Array.from({ length: PARALLEL_CALLS }, fetchQueued));
      // A record that the batch named still counts when it cannot be found.
      return lists.map((ids) => ids.map((id) => records.get(id) ?? { id }).filter(({ withdrawn }) => !withdrawn));
    },
  };
}
