import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runLocal } from "../../../src/local/run.ts";
import { tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";
import { listed, reviewRepo } from "../../support/review/support.ts";
import { awsKey } from "../../support/secrets.ts";

const check = (dir: string) => runLocal({ dir, tests: false });

test("a key is found in an uncommitted file whose name is not UTF-8, beside one that differs only there", async () => {
  const { dir } = tempRepo();
  writeFileSync(Buffer.from(`${dir}/caf\xe8.cfg`, "latin1"), `id = "${awsKey()}"\n`);
  writeFileSync(Buffer.from(`${dir}/caf\xe9.cfg`, "latin1"), "id = 1\n");
  const { review_report, change_profile } = await check(dir);
  expect(change_profile?.files).toHaveLength(2);
  expect(listed(review_report!)).toEqual(["critical secret/aws-access-key caf\ufffde8.cfg:1"]);
});

test.each(["merge", "rebase", "cherry-pick"])("a %s that has conflicts is refused by their names", async (command) => {
  const repo = tempRepo({ base: { "a.txt": "0\n" } });
  repo.git("branch", "change");
  repo.commit({ "a.txt": "1\n" });
  repo.git("checkout", "--quiet", "change");
  repo.commit({ "a.txt": "2\n" });
  expect(() => repo.git(command, "main")).toThrow();
  await expect(check(repo.dir)).rejects.toThrow("unresolved conflicts in a.txt");
});

test("a merge that waits only for its commit answers for the branch's own work", async () => {
  const repo = tempRepo({ head: { "ours.txt": "1\n" } });
  repo.git("checkout", "--quiet", "main");
  repo.commit({ "theirs.txt": "2\n" });
  repo.git("checkout", "--quiet", "change");
  repo.git("merge", "--no-commit", "main");
  expect((await check(repo.dir)).change_profile?.files.map(({ path }) => path)).toEqual(["ours.txt"]);
});

test.runIf(available("git", "lfs", "version"))("a key under Git LFS is found, or its file is unchecked", async () => {
  const repo = tempRepo({ base: { ".gitattributes": "large/* filter=lfs -text\n" } });
  repo.git("config", "filter.lfs.process", "git-lfs filter-process");
  repo.write({ "large/keys.txt": `\nid = "${awsKey()}"\n`, "large/logo.png": "\0" });
  const gitDir = join(repo.dir, ".git");
  const state = () =>
    readdirSync(gitDir, { recursive: true }).map((name) => [name, statSync(join(gitDir, `${name}`)).mtimeMs]);
  const before = state();
  const found = ["critical secret/aws-access-key large/keys.txt:2"];
  expect(listed((await check(repo.dir)).review_report!)).toEqual(found);
  expect(state()).toEqual(before);

  repo.commit({});
  expect(listed(await reviewRepo(repo))).toEqual(found);

  for (const folder of [".git/lfs", "large"]) rmSync(join(repo.dir, folder), { recursive: true });
  const { coverage } = await reviewRepo(repo);
  expect(coverage.unchecked).toEqual([{ path: "large/keys.txt", reason: expect.stringContaining("git lfs fetch") }]);
});
