import { expect, test } from "vitest";
import { runLocal } from "../../../src/local/run.ts";
import { renderHtml } from "../../../src/reporters/html.ts";
import { jsonForLog } from "../../../src/reporters/log-commands.ts";
import { renderMarkdown } from "../../../src/reporters/markdown.ts";
import { renderSarif } from "../../../src/reporters/sarif.ts";
import { renderText } from "../../../src/reporters/text.ts";
import { SHOP } from "../../support/hostile-change.ts";
import { tempRepo } from "../../support/repo.ts";

test("no format lets a test's output or a file's name command a CI runner", async () => {
  const message = "first\n::error::planted\n \u00a0::stop-commands::x\nsee ##[error]y ##vso[task.complete]";
  const head = {
    "src/price.js": `exports.total = () => { throw new Error(${JSON.stringify(message)}); };\n`,
    "##[error]z.js": 'require("express")().get("/", (req) => eval(req.query.a));\n',
  };
  const document = await runLocal({ dir: tempRepo({ base: SHOP, head }).dir, base: "HEAD^", head: "HEAD" });
  expect(renderMarkdown(document)).toContain(":error::planted");
  for (const render of [renderText, renderMarkdown, renderSarif, renderHtml, jsonForLog]) {
    expect(render(document).match(/^\s*::|##(vso)?\[/m)?.[0], render.name).toBeUndefined();
  }
  expect(jsonForLog(document)).toContain("z.js");
  expect(JSON.parse(jsonForLog(document))).toEqual(JSON.parse(JSON.stringify(document)));
});
