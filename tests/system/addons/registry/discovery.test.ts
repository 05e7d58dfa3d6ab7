import { describe, expect, test } from "vitest";
import { discoverTools } from "../../../../src/addons/registry/discovery/discover.ts";
import { openMeaningIndex } from "../../../../src/addons/registry/discovery/meaning.ts";
import { openDatabase } from "../../../../src/db/connection/database.ts";
import { loopback } from "../../../support/loopback.ts";
import { hasPostgres, migratedDatabase, sqlOn } from "../../../support/postgres.ts";
import { doubles, pushed, sharedRegistry } from "../../../support/registry/support.ts";
import { available } from "../../../support/requires.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const { signal } = new AbortController();
// See scripts/install-embedding-model.sh.
const hasModel =
  available(process.execPath, "--eval", "require.resolve('@huggingface/transformers')") &&
  available("test", "-d", `${process.env.TEST_EMBEDDING_DIR}/models/${MODEL}`);

const { served, host } = sharedRegistry({
  database: "embedded",
  env: hasModel ? { EMBEDDING_MODEL_NAME: MODEL, SENTINEL_CACHE_DIR: process.env.TEST_EMBEDDING_DIR } : {},
});
const push = (label: string, description: string, behaviour = doubles) =>
  pushed(served.admin, host.tool(label, behaviour, { description }));

/** The same registry, under another model. */
function under(env: NodeJS.ProcessEnv, db = served.gateway.db) {
  const { registry } = served.gateway;
  return { ...registry, db, meaning: openMeaningIndex(db, registry.environment, env)! };
}

describe("discovery on pgvector", () => {
  test.skipIf(!hasModel)(
    "finds tools by meaning, with no word in common, and nothing that is off the subject",
    async () => {
      const links = "Finds broken links in Markdown and HTML documentation.";
      await push("crawler", links);
      await push("crawler@2.0.0", links, () => ({ doubled: 0 }));
      await push("reaper", "Finds functions, exports and files that nothing uses.");
      const find = (q: string) => served.admin.get(`/tools/discover?q=${encodeURIComponent(q)}`);

      const found = await find("dead hyperlinks in the docs");
      expect(found).toMatchObject({ method: "embedding", excluded: { gated: 1, lowest_reliability: 0 } });
      expect(found.note).toMatch(/a similarity floor of 0\.[34]\d*\.$/);
      expect(found.items).toMatchObject([{ name: "crawler", version: "1.0.0" }]);
      expect(found.items[0].score).toBeCloseTo(0.4 * found.items[0].similarity + 0.6);
      expect(await find("order a pizza")).toMatchObject({ items: [], excluded: { gated: 0 } });
    },
  );

  test("asks an OpenAI-compatible endpoint, puts reliability before similarity, and falls back to words", async () => {
    const vectors: Record<string, number[]> = { north: [1, 0], northish: [0.8, 0.6] };
    const model = await loopback(({ json }) => {
      const data = json.input.map((text: string, index: number) => ({ index, embedding: vectors[text] ?? [0, 1] }));
      return { body: { object: "list", data: data.reverse() } };
    });
    await push("near", "north", ({ n }) => ({ doubled: n === 1 ? 0 : 2 * n }));
    await push("sound", "northish");
    const registry = under({
      EMBEDDING_MODEL_NAME: "compass",
      EMBEDDING_MODEL_BASE_URL: `${model.url}/v1/`,
      EMBEDDING_MODEL_API_KEY: "key",
      EMBEDDING_MODEL_FLOOR: "0.5",
    });
    const find = () => discoverTools(registry, { q: "north" }, signal);
    expect((await find()).note).toContain("Not yet embedded");
    await registry.meaning.embedNewTools(signal);

    expect((await find()).items.map(({ name, score }) => `${name} ${score.toFixed(2)}`)).toEqual([
      "sound 0.92",
      "near 0.88",
    ]);
    expect(model.requests[0]).toMatchObject({ headers: { authorization: "Bearer key" }, json: { model: "compass" } });
    expect(model.requests[0]!.url.pathname).toBe("/v1/embeddings");
    model.close();
    expect(await find()).toMatchObject({ method: "full_text", items: [{ name: "near" }] });
  });
});

test.skipIf(!hasPostgres())("a server without pgvector migrates, and searches by words", async ({ skip }) => {
  const url = await migratedDatabase();
  const installed = await sqlOn(url, "select from pg_available_extensions where name = 'vector'");
  skip(installed.rowCount === 1 && !process.env.CI, "This server has pgvector.");
  const { db, engine } = await openDatabase(url, "");
  const found = await discoverTools(under({ EMBEDDING_MODEL_NAME: MODEL }, db), { q: "links" }, signal).finally(
    engine.close,
  );
  expect(found).toMatchObject({ method: "full_text", note: expect.stringContaining("has no pgvector extension") });
});
