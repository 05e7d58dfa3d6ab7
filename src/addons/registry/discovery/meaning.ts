import { readEmbeddingConfig } from "../../../config/embedding.ts";
import type { Environment } from "../../../config/environment.ts";
import { type Db, withoutParameters } from "../../../db/connection/transaction.ts";
import type { Likeness } from "../../../db/registry/search.ts";
import { insertVectors, prepareVectors, unembeddedTools } from "../../../db/registry/vectors.ts";
import { openEmbedder } from "../../../models/embeddings.ts";
import { calibrateFloor } from "./calibration.ts";

const BATCH = 64;
const RETRY_MS = 30_000;

/** Each function rejects, with the reason, while the model or pgvector cannot be had. */
export interface MeaningIndex {
  model: string;
  /** Embeds one batch of the descriptions that lack it, and says how many those were. */
  embedNewTools(signal: AbortSignal): Promise<number>;
  likeness(query: string, signal: AbortSignal): Promise<Likeness>;
}

/** Makes a value once. A failure stands for a while, so that not every search waits to fail again. */
function lazy<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  const forget = (): void => {
    made = undefined;
  };
  return () => {
    made ??= make().catch((error) => {
      setTimeout(forget, RETRY_MS).unref();
      throw withoutParameters(error);
    });
    return made;
  };
}

export function openMeaningIndex(db: Db, environment: Environment, env: NodeJS.ProcessEnv): MeaningIndex | undefined {
  const config = readEmbeddingConfig(env);
  if (!config) return undefined;
  const model = config.name;
  const embedder = lazy(async () => {
    if (!(await prepareVectors(db))) throw new Error("the database has no pgvector extension");
    return openEmbedder(config, environment);
  });
  const floor = lazy(async () => config.floor ?? calibrateFloor(await embedder(), new AbortController().signal));
  return {
    model,
    async embedNewTools(signal) {
      const embed = await embedder();
      const tools = await unembeddedTools(db, model, BATCH);
      if (tools.length === 0) return 0;
      const vectors = await embed(
        tools.map(({ description }) => description),
        signal,
      );
      await insertVectors(
        db,
        tools.map(({ id }, index) => ({ model, tool_id: id, embedding: vectors[index] ?? [] })),
      );
      return tools.length;
    },
    async likeness(query, signal) {
      const [embed, lowest] = [await embedder(), await floor()];
      const [embedding = []] = await embed([query], signal);
      return { model, embedding, floor: lowest };
    },
  };
}
