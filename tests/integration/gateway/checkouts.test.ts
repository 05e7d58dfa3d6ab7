import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mirrorStore, submoduleUrl } from "../../../src/gateway/repositories/mirror-store.ts";
import { eventFor, sharedGateway } from "../../support/gateway.ts";
import { loopback } from "../../support/loopback.ts";
import { type TempRepo, tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";
import { awsKey } from "../../support/secrets.ts";

const hasSandbox = available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");
const shared = sharedGateway({
  env: { GW_GIT_TOKEN_SHOP: "shop-token", ...(hasSandbox && { RUNNER_MODE: "sandbox" }) },
});
const oidOf = (content: string) => createHash("sha256").update(content).digest("hex");
const TEST = `require("node:test")("value", () => {
  require("child_process").execSync("git status");
  require("node:assert").equal(require("./lib/rate.js") * require("fs").readFileSync("price.bin"), 20);
});`;

function shop() {
  const oid = oidOf("20");
  const repo = tempRepo({
    base: {
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      ".gitattributes": "*.bin filter=lfs\n",
      "price.bin": `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 2\n`,
      "a.test.js": TEST,
    },
  });
  repo.write({ [`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: "20" });
  return repo;
}

function point(repo: TempRepo, url: string, commit: string) {
  repo.write({ ".gitmodules": `[submodule "lib"]\npath = lib\nurl = ${url}\n` });
  repo.git("add", ".gitmodules");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${commit},lib`);
  repo.git("commit", "--message", "Point");
  return repo.git("rev-parse", "HEAD");
}

async function resultsOf(repo: TempRepo, baseSha: string, headSha: string) {
  const { run_id } = await shared.admin.run(eventFor({ ...repo, baseSha, headSha }, { pr_id: "1" }));
  const { test_results, decision } = await shared.admin.get(`/runs/${run_id}`);
  expect(decision.decision).toBe("hold");
  return test_results;
}

const library = () =>
  tempRepo({ base: { "rate.js": "module.exports = 1;" }, head: { "rate.js": "module.exports = 2;" } });

test("tests each side with its own submodule and its Git LFS content", async () => {
  const [repo, lib] = [shop(), library()];
  const url = `../${lib.dir.split("/").at(-1)}`;
  const results = await resultsOf(repo, point(repo, url, lib.baseSha), point(repo, url, lib.headSha));
  expect(results.stage_failure).toBeUndefined();
  expect(results.cases).toMatchObject([{ attribution: "change", failure_message: expect.stringContaining("40") }]);
});

test("fetches no submodule from outside the allow-list, or from an address that only the change gives", async () => {
  const [repo, lib] = [shop(), library()];
  const outside = "/no-such-folder/library";
  const refused = await resultsOf(repo, point(repo, outside, lib.baseSha), point(repo, outside, lib.headSha));
  expect(refused.stage_failure).toContain("matches no --allow pattern");
  const added = await resultsOf(repo, repo.baseSha, point(repo, lib.dir, lib.baseSha));
  expect(added.stage_failure).toContain("an address that the base's .gitmodules gives");
});

test("scans a file under Git LFS for secrets by its content", async () => {
  const content = `id = "${awsKey()}"\n`;
  const oid = oidOf(content);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`;
  const repo = tempRepo({ base: { ".gitattributes": "*.txt filter=lfs\n" }, head: { "keys.txt": pointer } });
  repo.write({ [`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: content });
  const { run_id } = await shared.admin.run(eventFor(repo, { pr_id: "1" }));
  expect((await shared.admin.get(`/runs/${run_id}`)).review_report).toMatchObject({
    findings: [{ rule: "secret/aws-access-key", file: "keys.txt" }],
    coverage: { unchecked: [] },
  });
});

test.each([
  ["https://example.com/acme/shop.git", "../lib.git", "https://example.com/acme/lib.git"],
  ["git@example.com:acme/shop.git", "../../other/lib", "git@example.com:other/lib"],
  ["/srv/shop", "./lib/", "/srv/shop/lib"],
  ["/srv/shop", "https://example.com/lib", "https://example.com/lib"],
])("reads, in %s, the submodule address %s as %s", (parent, url, expected) => {
  expect(submoduleUrl(parent, url)).toBe(expected);
});

test("downloads Git LFS content that matches its pointer, and shows the token only to the repository's server", async () => {
  const storage = await loopback(({ url }) => ({ body: url.pathname === `/${oidOf("20")}` ? "20" : "no" }));
  const server = await loopback(({ json }) => ({
    body: {
      objects: json.objects.map(({ oid }) => ({ oid, actions: { download: { href: `${storage.url}/${oid}` } } })),
    },
  }));
  const store = mirrorStore(shared.gateway, { name: "shop", url: `${server.url}/shop` }, new AbortController().signal);
  const [good, bad] = ["20", "30"].map((content) => ({ path: content, oid: oidOf(content), size: 2 }));
  const placesOf = await store.largeFiles([good!, bad!]);
  expect(readFileSync(placesOf(good!)[0]!, "utf8")).toBe("20");
  expect(() => readFileSync(placesOf(bad!)[0]!)).toThrow(/ENOENT/);
  expect(server.requests).toMatchObject([
    {
      url: { pathname: "/shop.git/info/lfs/objects/batch" },
      headers: { authorization: expect.stringMatching(/^Basic /) },
    },
  ]);
  expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});
