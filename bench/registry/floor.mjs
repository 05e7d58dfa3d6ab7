// The similarity floor that calibration gives a model, and how it does on queries that it has not seen, beside the
// search by words. Usage: EMBEDDING_MODEL_NAME=… node bench/registry/floor.mjs
import { readFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { parse } from "yaml";
import { bestFloor, calibrateFloor, pairsOf } from "../../dist/addons/registry/discovery/calibration.js";
import { EMPTY_WORDS, WORDS_FLOOR } from "../../dist/addons/registry/discovery/discover.js";
import { readEmbeddingConfig } from "../../dist/config/embedding.js";
import { readEnvironment } from "../../dist/config/environment.js";
import { openEmbedder } from "../../dist/models/embeddings.js";

const { signal } = new AbortController();
const read = (path) => parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const sets = {
  calibration: read("../../src/addons/registry/discovery/labelled-queries.yaml"),
  "held out": read("held-out-queries.yaml"),
};
const config = readEmbeddingConfig(process.env);
const [embed, lite] = await Promise.all([openEmbedder(config, readEnvironment()), PGlite.create()]);

async function pairsByWords(labelled) {
  const stemmed = "select tsvector_to_array(to_tsvector('english', $1)) as stems";
  const stems = async (text) =>
    (await lite.query(stemmed, [text.replace(EMPTY_WORDS, " ").replaceAll("-", " ")])).rows[0].stems;
  const pairs = [];
  for (const { description } of labelled.filter((each) => each.description)) {
    const words = await stems(description);
    for (const group of labelled) {
      for (const terms of await Promise.all(group.queries.map(stems))) {
        const similarity = terms.filter((term) => words.includes(term)).length / terms.length;
        pairs.push({ similarity, relevant: group.description === description });
      }
    }
  }
  return pairs;
}

function scored(pairs, floor) {
  const count = (relevant, lowest) =>
    pairs.filter((pair) => pair.relevant === relevant && pair.similarity >= lowest).length;
  const of = (relevant) => `${count(relevant, floor)} of ${count(relevant, -1)}`;
  return { floor, "best floor here": bestFloor(pairs), "right tools found": of(true), "wrong tools let in": of(false) };
}

const [floor, rows] = [await calibrateFloor(embed, signal), {}];
for (const [name, labelled] of Object.entries(sets)) {
  rows[`${config.name}, ${name}`] = scored(await pairsOf(labelled, embed, signal), floor);
  rows[`words, ${name}`] = scored(await pairsByWords(labelled), WORDS_FLOOR);
}
console.table(rows);
await lite.close();
