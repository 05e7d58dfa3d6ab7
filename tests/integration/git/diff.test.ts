import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolContext } from "../../support/context.ts";
import { type TempRepo, tempRepo } from "../../support/repo.ts";

const changesOf = async (repo: TempRepo) => (await toolContext(repo)).workspace.changes();
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test("an empty diff has no files", async () => {
  expect(await changesOf(tempRepo({ base: { "a.txt": "a\n" }, head: {} }))).toEqual([]);
});

test("gives the exact lines added and removed, and the hunk", async () => {
  const head = numbered(20).replace("line 10\n", "ten\nten and a half\n");
  const [file] = await changesOf(tempRepo({ base: { "a.txt": numbered(20) }, head: { "a.txt": head } }));
  expect(file).toMatchObject({ type: "modified", added: [{ start: 10, end: 11 }], removed: [{ start: 10, end: 10 }] });
  expect(file!.hunks).toEqual([
    {
      old_start: 7,
      old_lines: 7,
      new_start: 7,
      new_lines: 8,
      patch: " line 7\n line 8\n line 9\n-line 10\n+ten\n+ten and a half\n line 11\n line 12\n line 13",
    },
  ]);
});

test("tells renames, deletions, binaries, symlinks, submodules and mode changes apart", async () => {
  const repo = tempRepo({
    base: { "old.py": numbered(9), "gone.txt": "bye\n", "run.sh": "true\n", "turns.txt": "a file\n" },
    head: { "old.py": null, "new.py": numbered(9), "gone.txt": null, "logo.png": Buffer.from([137, 0, 1, 2]) },
  });
  chmodSync(join(repo.dir, "run.sh"), 0o755);
  symlinkSync("../outside", join(repo.dir, "link"));
  rmSync(join(repo.dir, "turns.txt"));
  symlinkSync("run.sh", join(repo.dir, "turns.txt"));
  repo.write({ "zeta.txt": "one\ntwo\n" });
  repo.git("add", "--all");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},library`);
  repo.git("commit", "--message", "More");

  const files = await changesOf(repo);
  expect(files.map((file) => [file.path, file.type, file.kind, file.before?.path])).toEqual([
    ["gone.txt", "deleted", "text", "gone.txt"],
    ["library", "added", "submodule", undefined],
    ["link", "added", "symlink", undefined],
    ["logo.png", "added", "binary", undefined],
    ["new.py", "renamed", "text", "old.py"],
    ["run.sh", "modified", "text", "run.sh"],
    ["turns.txt", "modified", "symlink", "turns.txt"],
    ["zeta.txt", "added", "text", undefined],
  ]);
  expect(files.find((file) => file.path === "run.sh")).toMatchObject({ after: { mode: "100755" }, hunks: [] });
  expect(files.at(-1)!.hunks[0]!.patch).toBe("+one\n+two");
});

test("names paths as they are on disk", async () => {
  const paths = ['a "quoted".py', "src/größe.py", "tab\there.py", "two\nlines.py", "with space.py"];
  const files = await changesOf(
    tempRepo({ head: Object.fromEntries(paths.map((path) => [path, `# ${path.length}`])) }),
  );
  expect(files.map((file) => file.path)).toEqual(paths);
});

test("a file that looks like a diff is content", async () => {
  const text = "diff --git a/x b/x\n@@ -1 +1 @@\nBinary files a and b differ\n";
  const files = await changesOf(tempRepo({ head: { "a.patch": text, "b.txt": "b\n" } }));
  expect(files.map((file) => [file.kind, file.added])).toEqual([
    ["text", [{ start: 1, end: 3 }]],
    ["text", [{ start: 1, end: 1 }]],
  ]);
});

test("the change's own .gitattributes cannot hide its lines", async () => {
  const files = await changesOf(tempRepo({ head: { ".gitattributes": "*.py -diff binary\n", "a.py": "x = 1\n" } }));
  expect(files[1]).toMatchObject({ path: "a.py", kind: "text", hunks: [{ patch: "+x = 1" }] });
});

test("a NUL byte in source code, or in the file's past, cannot hide its lines", async () => {
  const base = { "b.js": "one();\n", "c.env": "\0" };
  const files = await changesOf(
    tempRepo({ base, head: { "a.js": "/*\0*/\nrun();\n", "b.js": "one();\n/*\0*/\n", "c.env": "A=1\n" } }),
  );
  expect(files.map((file) => [file.kind, file.added])).toEqual([
    ["text", [{ start: 1, end: 2 }]],
    ["text", [{ start: 2, end: 2 }]],
    ["text", [{ start: 1, end: 1 }]],
  ]);
});

test("a very long patch is left out, and its lines still count", async () => {
  const [file] = await changesOf(tempRepo({ head: { "big.txt": numbered(4001) } }));
  expect(file).toMatchObject({ elided: true, added: [{ start: 1, end: 4001 }], hunks: [{ patch: "" }] });
});
