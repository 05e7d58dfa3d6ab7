import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";
import { advisory, checkChange, loopback, npmLock } from "../../support/review/dependencies/support.ts";

const head = { "package-lock.json": npmLock({ acme: "1.0.0" }) };

function dump() {
  const { dir } = tempRepo({ base: { "GHSA-1.json": JSON.stringify(advisory("GHSA-1", "npm acme", "introduced 0")) } });
  return execFileSync("git", ["archive", "--format=zip", "HEAD"], { cwd: dir });
}

test("downloads a copy that a check reads, skips an unchanged one, and keeps it when an update fails", async () => {
  const archive = dump();
  let current = { etag: '"1"', body: archive };
  const source = await loopback(({ url, headers }) => {
    if (url !== "/npm/all.zip") return { status: 404 };
    if (headers["if-none-match"] === current.etag) return { status: 304 };
    return { headers: { etag: current.etag }, body: current.body };
  });
  const osvDir = join(tempDir(), "osv");
  const update = () => sentinel(["osv", "NPM", "--source", source], { env: { SENTINEL_OSV_DIR: osvDir } });

  expect(await update()).toMatchObject({ code: 0, stdout: `npm: 1 advisories saved in ${osvDir}/npm\n` });
  expect((await update()).stdout).toContain("already up to date");
  current = { etag: '"2"', body: archive.subarray(0, 100) };
  expect(await update()).toMatchObject({ code: 2, stderr: expect.stringContaining("Cannot update the npm") });
  expect((await checkChange({ head }, { osvDir })).findings).toHaveLength(1);
});

test("a dump that was copied into the folder works as it is", async () => {
  const osvDir = tempDir({ "npm/all.zip": dump() });
  expect((await checkChange({ head }, { osvDir })).findings).toHaveLength(1);
});

test("names the ecosystems when given another", async () => {
  const { code, stderr } = await sentinel(["osv", "cpan"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("npm, PyPI, Go, Maven, crates.io")]);
});
