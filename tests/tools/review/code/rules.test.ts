import { describe, expect, it } from "vitest";
import { scanCode } from "../../../../src/tools/review/code/index.ts";
import { modelFor } from "../../../../src/tools/review/code/models.ts";
import { toolContext } from "../../../support/context.ts";
import { tempRepo } from "../../../support/repo.ts";

/** The handler around each example, in which `value` is request input. */
const HANDLERS: Record<string, (body: string) => string> = {
  "page.py": (body) =>
    `from flask import Flask, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    value = request.args.get("q")\n${body.replace(/^/gm, "    ")}\n`,
  "page.tsx": (body) => `app.get("/", async (req, res) => {\nconst value = req.query.q;\n${body}\n});\n`,
};

describe.each(Object.entries(HANDLERS))("the rules for %s", (file, inHandler) => {
  const { id, rules } = modelFor(file)!;

  it.each(rules)(
    "$weakness fires on its examples and on none of its near misses",
    async ({ weakness, fires, quiet }) => {
      const examples = [...fires, ...quiet];
      const pathOf = (at: number) => `app/example${at}/${file}`;
      const head = Object.fromEntries(
        examples.map((code, at) => [pathOf(at), code.startsWith("\n") ? code : inHandler(code)]),
      );
      const context = await toolContext(tempRepo({ head }));
      const { findings, unchecked, limited } = await scanCode(context, await context.workspace.changes());

      const found = examples.map((code, at) => [
        code,
        findings
          .filter((finding) => finding.file === pathOf(at))
          .map(({ rule, title }) => (title.startsWith("Possible") ? title : rule)),
      ]);
      expect(found).toEqual(examples.map((code, at) => [code, at < fires.length ? [`${id}/${weakness}`] : []]));
      expect([...unchecked, ...limited]).toEqual([]);
      expect(Math.min(fires.length, quiet.length)).toBeGreaterThan(0);
    },
  );
});
