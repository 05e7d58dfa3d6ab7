import { spawnSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeResult } from "../../../src/cli/terminal/output.ts";
import { packagePath } from "../../../src/config/package.ts";
import { BINARY } from "../../support/cli.ts";
import { tempDir } from "../../support/repo.ts";

const shell = (script: string, cwd: string) => spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" });
const writing = (size: number, path: string) =>
  `"${process.execPath}" -e 'import("${packagePath("dist/cli/terminal/output.js")}").then((m) => m.writeResult("x".repeat(${size}), "${path}"))'`;

test.each(["report", "new"])("with no room for %s, the earlier report stays whole and no part is left", (name) => {
  const dir = tempDir({ report: "earlier" });
  const { stderr } = shell(`ulimit -f 1; ${writing(9000, name)}`, dir);
  expect(stderr).toContain(`Cannot write ${name}: the disk is full`);
  expect([readdirSync(dir), readFileSync(join(dir, "report"), "utf8")]).toEqual([["report"], "earlier"]);
});

test("a report is written through links of both kinds, and keeps its permissions", () => {
  const dir = tempDir({ a: "old", b: "old" });
  const at = (name: string) => join(dir, name);
  chmodSync(at("a"), 0o640);
  symlinkSync("a", at("soft"));
  symlinkSync("c", at("dangling"));
  linkSync(at("b"), at("hard"));
  for (const name of ["soft", "hard", "dangling"]) writeResult(name, at(name));
  expect(["a", "b", "c"].map((name) => readFileSync(at(name), "utf8"))).toEqual(["soft\n", "hard\n", "dangling\n"]);
  expect([lstatSync(at("soft")).isSymbolicLink(), statSync(at("a")).mode & 0o777]).toEqual([true, 0o640]);
});

test("/dev/stdout is the stream, wherever that leads", () => {
  const dir = tempDir({ log: "before\n" });
  const { stdout } = shell(`${writing(1, "/dev/stdout")} >> log; cat log; ${writing(2, "/dev/stdout")}`, dir);
  expect(stdout).toBe("before\nx\nxx\n");
});

test("a full standard output is named, and is not taken for a hold", () => {
  const { status, stderr } = shell(`"${process.execPath}" "${BINARY}" check --help > /dev/full`, ".");
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^sentinel: Cannot write to standard output: .*no space left/),
  ]);
});
