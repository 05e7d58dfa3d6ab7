import { parse } from "yaml";
import { readText } from "../../../config/operator.ts";
import { packagePath } from "../../../config/package.ts";
import type { Embed } from "../../../models/embeddings.ts";

/** Queries, and the description that each should find. Queries with no description should find none. */
export type Labelled = { description?: string; queries: string[] }[];

export interface Pair {
  similarity: number;
  relevant: boolean;
}

function cosine(a: number[], b: number[]): number {
  const dot = (x: number[], y: number[]): number => x.reduce((sum, value, index) => sum + value * (y[index] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Every query against every description. */
export async function pairsOf(labelled: Labelled, embed: Embed, signal: AbortSignal): Promise<Pair[]> {
  const descriptions = labelled.flatMap(({ description }) => description ?? []);
  const queries = labelled.flatMap(({ description, queries }) => queries.map((text) => ({ text, description })));
  const [described, asked] = [
    await embed(descriptions, signal),
    await embed(
      queries.map(({ text }) => text),
      signal,
    ),
  ];
  return asked.flatMap((query, row) =>
    described.map((description, column) => ({
      similarity: cosine(query, description),
      relevant: queries[row]?.description === descriptions[column],
    })),
  );
}

/** The floor with the best F1 score, half way between the last pair that it keeps and the first that it drops. */
export function bestFloor(pairs: Pair[]): number {
  const sorted = pairs.toSorted((a, b) => b.similarity - a.similarity);
  const relevant = pairs.filter((pair) => pair.relevant).length;
  let [hits, best, floor] = [0, 0, 1];
  for (const [index, pair] of sorted.entries()) {
    hits += Number(pair.relevant);
    const [f1, next] = [(2 * hits) / (index + 1 + relevant), sorted[index + 1]?.similarity ?? 0];
    if (f1 > best && next < pair.similarity) [best, floor] = [f1, (pair.similarity + next) / 2];
  }
  return Math.round(floor * 1000) / 1000;
}

/** Each model has its own scale of similarity, so each is measured on the same labelled queries. */
export async function calibrateFloor(embed: Embed, signal: AbortSignal): Promise<number> {
  const labelled: Labelled = parse(readText(packagePath("dist/addons/registry/discovery/labelled-queries.yaml")));
  return bestFloor(await pairsOf(labelled, embed, signal));
}
