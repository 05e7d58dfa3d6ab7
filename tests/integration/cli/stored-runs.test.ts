import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { validated } from "../../../src/contracts/common/validate.ts";
import { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { differences, rejudge } from "../../../src/proof/replay.ts";
import { sentinel } from "../../support/cli.ts";

/** As `sentinel check` 0.1.0 wrote them, each named for its verdict. Never make them again: they must always replay. */
const FOLDER = "tests/fixtures/runs-0.1.0";

test.each(readdirSync(FOLDER))("%s opens whole, and replays to its own verdict", (name) => {
  const text = readFileSync(join(FOLDER, name), "utf8");
  const document: any = validated(RunDocument, JSON.parse(text), name);
  expect(document).toEqual(JSON.parse(text));
  const replayed = rejudge(document);
  expect(differences(document, replayed)).toEqual([]);
  expect(replayed.decision.decision).toBe(name.split("-")[0]);
});

test("`sentinel replay` matches a run of 0.1.0", async () => {
  expect(await sentinel(["replay", join(FOLDER, "promote-first-rung-high-finding.json")])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Matches: promote, risk 17 /),
  });
});
