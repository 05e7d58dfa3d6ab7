import { expect, it } from "vitest";
import { modelFor } from "../../../../../src/languages/models.ts";
import { scan } from "./scan.ts";

/** The handler around each example, in which `value` is request input. */
const HANDLERS: Record<string, (body: string) => string> = {
  "page.py": (body) =>
    `from flask import Flask, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    value = request.args.get("q")\n${body.replace(/^/gm, "    ")}\n`,
  "page.go": (body) =>
    `package app\nimport "net/http"\nfunc view(w http.ResponseWriter, r *http.Request) {\nvalue := r.URL.Query().Get("q")\n${body}\n}\n`,
  "Page.java": (body) =>
    `import javax.servlet.http.HttpServletRequest;\nclass Page {\nvoid doGet(HttpServletRequest request, HttpServletResponse response) {\nString value = request.getParameter("q");\n${body}\n}\n}\n`,
  "page.tsx": (body) => `app.get("/", async (req, res) => {\nconst value = req.query.q;\n${body}\n});\n`,
};

it.each(Object.entries(HANDLERS))(
  "each rule for %s fires on its examples and on none of its near misses",
  async (file, inHandler) => {
    const { id, rules } = modelFor(file)!;
    const examples = rules.flatMap(({ weakness, fires, quiet }) => {
      expect(Math.min(fires.length, quiet.length), weakness).toBeGreaterThan(0);
      return [
        ...fires.map((code) => ({ code, expected: [`${id}/${weakness}`] })),
        ...quiet.map((code) => ({ code, expected: [] })),
      ];
    });
    const pathOf = (at: number) => `app/example${at}/${file}`;
    const head = Object.fromEntries(
      examples.map(({ code }, at) => [pathOf(at), code.startsWith("\n") ? code : inHandler(code)]),
    );
    const { findings, unchecked, limited } = await scan({ head });

    for (const [at, { code, expected }] of examples.entries()) {
      // An untraced finding shows as its title, so that it cannot pass for a traced one.
      const found = findings
        .filter((each) => each.file === pathOf(at))
        .map(({ rule, title }) => (title.startsWith("Possible") ? title : rule));
      expect.soft(found, code).toEqual(expected);
    }
    expect([...unchecked, ...limited]).toEqual([]);
  },
);
