import { messageOf } from "../../../contracts/common/errors.ts";
import { counted } from "../../../contracts/common/wording.ts";
import type { Discovery, DiscoveryQuery } from "../../../contracts/registry/tools.ts";
import { type Likeness, searchTools } from "../../../db/registry/search.ts";
import type { Registry } from "../registry.ts";

/** The share of a query's words that a description must hold. bench/registry/floor.mjs finds it. */
export const WORDS_FLOOR = 0.1;
/** Nearly every analyser's description has one of these. */
export const EMPTY_WORDS = /\b(find|check|detect|tool)(s|ing)?\b/gi;

type Approach = Pick<Discovery, "method" | "note"> & { likeness?: Likeness };

async function approachTo({ meaning }: Registry, words: string, signal: AbortSignal): Promise<Approach> {
  if (words === "") return { method: "reliability", note: "Ranked by reliability." };
  const byWords = (why: string): Approach => ({
    method: "full_text",
    note: `Searched by words, not by meaning: ${why}.`,
    likeness: { words: words.replace(EMPTY_WORDS, " "), floor: WORDS_FLOOR },
  });
  if (!meaning) return byWords("no embedding model is set");
  try {
    const likeness = await meaning.likeness(words, signal);
    const note = `Searched by meaning, with ${meaning.model} and a similarity floor of ${likeness.floor}.`;
    return { method: "embedding", note, likeness };
  } catch (error) {
    signal.throwIfAborted();
    return byWords(`${meaning.model} cannot be used (${messageOf(error)})`);
  }
}

/** The eligible tools that fit a query, best first. */
export async function discoverTools(
  registry: Registry,
  query: DiscoveryQuery,
  signal: AbortSignal,
): Promise<Discovery> {
  const { method, note, likeness } = await approachTo(registry, query.q?.trim() ?? "", signal);
  const { items, excluded, unembedded } = await searchTools(registry.db, query, likeness);
  const gap = unembedded > 0 ? ` Not yet embedded, and so left out: ${counted(unembedded, "version")}.` : "";
  return { items, method, note: note + gap, excluded };
}
