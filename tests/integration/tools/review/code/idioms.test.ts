import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { introduced } from "./scan.ts";

const FOLDER = new URL("idioms/", import.meta.url);

/** A sample holds files, each under a `--- path` line. A comment names what a line must be reported for. */
it.each(readdirSync(FOLDER))("finds the holes marked in %s, and nothing else", async (sample) => {
  const sides = { base: {} as Record<string, string>, head: {} as Record<string, string> };
  const expected: string[] = [];
  for (const part of readFileSync(new URL(sample, FOLDER), "utf8").split(/^--- /m).slice(1)) {
    const [heading, ...lines] = part.split(/\r?\n/);
    const [path, isOld] = heading!.split(" ");
    sides[isOld ? "base" : "head"][path!] = lines.join("\n");
    for (const [at, line] of lines.entries())
      for (const finding of line.split(" finds: ")[1]?.split(", ") ?? []) expected.push(`${finding} ${path}:${at + 1}`);
  }
  expect((await introduced(sides)).sort()).toEqual(expected.sort());
});
