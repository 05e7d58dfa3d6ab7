import { expect, onTestFinished, test } from "vitest";
import { openRepository } from "../../../../src/git/repository.ts";
import { writersOf } from "../../../../src/tools/context/writers.ts";
import { type TempRepo, tempRepo } from "../../../support/repo.ts";

async function addressesIn(made: TempRepo, base: string | undefined, head = made.git("rev-parse", "HEAD")) {
  const repo = await openRepository(made.dir);
  onTestFinished(repo.close);
  const writers = await writersOf(repo, { base: base ?? repo.emptyTree, head, tip: made.baseSha });
  return [...new Set(writers.map(({ email }) => email.replace("@example.com", "")))].sort();
}

function commitAs(repo: TempRepo, author: string, message = "Change") {
  repo.git("commit", "--allow-empty", "--author", author, "--message", message);
  return repo.git("rev-parse", "HEAD");
}

test("the writers are those of every commit that the change adds, and of no other", async () => {
  const repo = tempRepo();
  const base = commitAs(repo, "Before <before@example.com>", "Old\n\nCo-authored-by: Old <old@example.com>");
  commitAs(repo, "First <First@Example.com>", "One\r\n\r\nCO-AUTHORED-BY:Pair <pair@example.com>\r\n\r\nChange-Id: 1");
  commitAs(
    repo,
    "Last <last@example.com>",
    "Squash\n\n    Co-authored-by: Inner <inner@example.com>\n\nReviewed-by: R <r@example.com>",
  );
  expect(await addressesIn(repo, base)).toEqual(["first", "inner", "last", "pair", "test"]);
  expect(await addressesIn(repo, undefined)).toContain("before");
  expect(await addressesIn(repo, "HEAD", base)).toEqual(["before", "old", "test"]);
});

test("a mailmap ties addresses together both ways, and a change cannot untie them", async () => {
  const lines = [
    "\ufeffWriter <work@example.com> <Home@example.com> # at home",
    "<work@example.com> <former@example.com>",
    "# <hidden@example.com> <home@example.com>",
    "Other <other@example.com> <elsewhere@example.com>",
    "Builder <builder@example.com> Somebody <test@example.com>",
  ];
  const repo = tempRepo({ base: { ".mailmap": lines.join("\r\n") }, head: { ".mailmap": null } });
  commitAs(repo, "W <home@example.com>");
  expect(await addressesIn(repo, repo.baseSha)).toEqual(["former", "home", "test", "work"]);
});
