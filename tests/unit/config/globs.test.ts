import { expect, test } from "vitest";
import { branchMatcher, packageMatcher, pathMatcher } from "../../../src/config/globs.ts";

test.each([
  [pathMatcher, ["src/ledger/"], "src/ledger/a/b.py", "src/ledgers/b.py"],
  [pathMatcher, ["./src/ledger"], "src/ledger/.b.py", "lib/src/ledger/b.py"],
  [pathMatcher, ["*.sql"], "db/a.sql", "db/a.sqlite"],
  [pathMatcher, ["/a.py"], "a.py", "b/a.py"],
  [pathMatcher, ["src/", "!src/ui/"], "src/a.ts", "src/ui/a.ts"],
  [pathMatcher, ["app/(shop)/[id]/"], "app/(shop)/[id]/page.tsx", "app/(blog)/[id]/page.tsx"],
  [pathMatcher, ["src/@(a|b)/**"], "src/b/c.ts", "src/c/c.ts"],
  [packageMatcher, ["@acme"], "@Acme/ui", "@acme-labs/ui"],
  [packageMatcher, ["git.corp/*", "!git.corp/open/"], "git.corp/a/b", "git.corp/open/b"],
  [packageMatcher, ["core"], "core", "@babel/core"],
  [branchMatcher, ["release/"], "release/1.2", "release"],
  [branchMatcher, ["release/*", "!release/old"], "release/1", "release/old"],
  [branchMatcher, ["stable"], "stable", "try/stable"],
  [branchMatcher, ["release/*"], "release/1", "release/1/try"],
])("%o of %j covers %s and not %s", (matcher, globs, hit, miss) => {
  expect([hit, miss].map(matcher(globs))).toEqual([true, false]);
});
