import { expect, test } from "vitest";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { headline } from "../../../src/gateway/outbound/messages.ts";
import { noticeOf } from "../../../src/gateway/outbound/notice.ts";
import { runDigest } from "../../../src/reporters/digest.ts";
import { renderHtml } from "../../../src/reporters/html.ts";
import { renderMarkdown } from "../../../src/reporters/markdown.ts";
import { renderSarif } from "../../../src/reporters/sarif.ts";
import { renderText } from "../../../src/reporters/text.ts";
import { decidedRun } from "../../support/decided.ts";

const firstLine = (text: string) => text.split("\n")[0];

test.each<[string, (run: RunDocument) => unknown]>([
  ["text", (run) => firstLine(renderText(run))],
  ["Markdown", (run) => firstLine(renderMarkdown(run))],
  ["HTML", (run) => /<title>.*/.exec(renderHtml(run))?.[0]],
  ["SARIF", (run) => JSON.parse(renderSarif(run)).runs[0].properties.warning],
  ["JSON", (run) => run.decision?.reasoning_trail.review],
  ["an agent's digest", (run) => (runDigest(run) as { warning?: string }).warning],
  ["a commit's status", (document) => headline({ document, standing: "cleared", deploys: false })],
  ["a chat message", (document) => noticeOf({ document, standing: "cleared", deploys: false }).title],
])("the headline of %s says when code was not reviewed", (_, headlineOf) => {
  const run = decidedRun(({ review_report }) =>
    Object.assign(review_report.coverage, { unreviewed: [{ path: "a.php", reason: "no code rules for PHP" }] }),
  );
  expect(run.decision.decision).toBe("promote");
  expect(headlineOf(run)).toContain("1 code file not reviewed");
  expect(headlineOf(decidedRun()) ?? "").not.toContain("not reviewed");
});
