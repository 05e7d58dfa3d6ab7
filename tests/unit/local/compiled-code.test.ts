import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScripts } from "../../../src/local/compiled-code.ts";
import { tempDir } from "../../support/repo.ts";

function program() {
  const dir = tempDir({
    "main.cjs": 'exports.run = () => require("node:path").basename(require("./word.cjs"));',
    "word.cjs": 'module.exports = "a/old";',
  });
  const run = () => {
    const scripts = loadScripts<{ run(): string }>(join(dir, "main.cjs"));
    const result = scripts.exports.run();
    scripts.keep();
    return result;
  };
  const kept = () => readdirSync(dir).flatMap((name) => (name.endsWith(".bytecode") ? join(dir, name) : []));
  return { dir, run, kept };
}

test("each script's bytecode is written once, and then used", () => {
  const { run, kept } = program();
  expect([run(), kept().length]).toEqual(["old", 2]);
  const written = () => kept().map((file) => statSync(file).ino);
  const first = written();
  expect([run(), written()]).toEqual(["old", first]);
});

test("bytecode is not used for a source that was edited, even to the same length", () => {
  const { dir, run } = program();
  run();
  writeFileSync(join(dir, "word.cjs"), 'module.exports = "a/new";');
  expect(run()).toBe("new");
});

test.each([
  ["empty", (bytes: Buffer) => bytes.subarray(0, 0)],
  ["cut short", (bytes: Buffer) => bytes.subarray(0, -9)],
  ["overwritten", (bytes: Buffer) => bytes.fill(255, 64)],
])("bytecode that is %s is made again", (_, damage) => {
  const { run, kept } = program();
  run();
  const [file = ""] = kept();
  const damaged = damage(readFileSync(file));
  writeFileSync(file, damaged);
  expect([run(), readFileSync(file).equals(damaged)]).toEqual(["old", false]);
});
