import { expect, test } from "vitest";
import { mergedTree } from "../../../../src/addons/campaigns/integrator.ts";
import { openRepository } from "../../../../src/git/repository.ts";
import { tempDir, tempRepo } from "../../../support/repo.ts";

test("edits to different lines of a file merge, and edits to one line conflict", async () => {
  const { dir, git, commit, baseSha } = tempRepo({ base: { "knobs.txt": "a\nb\nc\n" } });
  const [first, last, rival] = ["A\nb\nc\n", "a\nb\nC\n", "1\nb\nc\n"].map((text) => {
    git("checkout", "--quiet", "--detach", baseSha);
    return commit({ "knobs.txt": text });
  }) as [string, string, string];
  const repo = await openRepository(dir, tempDir());

  const tree = await mergedTree(repo, baseSha, [first, last]);
  expect(`${await repo.git(["show", `${tree}:knobs.txt`])}`).toBe("A\nb\nC\n");
  await expect(mergedTree(repo, baseSha, [first, rival])).rejects.toThrow(/The findings conflict.*knobs.txt/s);
});
