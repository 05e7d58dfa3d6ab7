import { describe, expect, it } from "vitest";
import { FLASK, introduced, scan } from "./scan.ts";

const EVAL = `${FLASK}def run():\n    eval(request.args["code"])\n`;
const handler = (body: string) => `app.get("/", (req, res) => {${body}});`;
const repeat = (count: number, piece: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => piece(at)).join("");

describe("files as people save them", () => {
  it("finds the same hole whatever the name, encoding, line ends or syntax errors nearby", async () => {
    const head = {
      "src/größe.py": EVAL,
      "latin.py": Buffer.from(`${EVAL}# größe\n`, "latin1"),
      "windows.py": `\uFEFF${EVAL.replaceAll("\n", "\r\n")}`,
      "astral.py": EVAL.replace("import os, shlex", "# 😀😀😀"),
      "UPPER.PY": EVAL,
      "broken.py": `${EVAL}def oops(:\n`,
    };
    const { findings, unchecked, limited } = await scan({ head });
    expect(findings.map(({ file, line_start }) => [file, line_start]).sort()).toEqual(
      Object.keys(head)
        .map((path) => [path, 5])
        .sort(),
    );
    expect(unchecked).toEqual([{ path: "broken.py", reason: "line 6 does not parse" }]);
    expect(limited).toEqual([]);
  });

  it("names a file that is too large or too deep as unchecked, and still scans the rest", async () => {
    const head = {
      "app.py": EVAL,
      "deep.js": `x = ${"[".repeat(5000)}${"]".repeat(5000)};`,
      "huge.js": "// padding\n".repeat(400_000),
    };
    const { findings, unchecked } = await scan({ head });
    expect(findings).toHaveLength(1);
    expect(unchecked).toEqual([
      { path: "deep.js", reason: expect.stringContaining("400 levels deep") },
      { path: "huge.js", reason: expect.stringContaining("larger than 4 MiB") },
    ]);
  });

  it("follows input through minified code, long chains, nested loops and call trees that double", async () => {
    const head = {
      "app.min.js": `${repeat(2000, (at) => `function f${at}(a){return a+${at}}`)}app.get("/",function(a,b){eval(f7(a.query.c))});`,
      "sum.js": handler(`eval(${'"a" + '.repeat(5000)}req.query.c)`),
      "chain.js": handler(`${repeat(2000, (at) => `if (mode === ${at}) x${at}(); else `)}eval(req.query.c)`),
      "loops.js": handler(
        `let a; ${repeat(40, (at) => `for (const i${at} of list) {`)}a += req.query.c; eval(a)${"}".repeat(40)}`,
      ),
      "tree.js": `${repeat(14, (at) => `function f${at}(a){f${at + 1}(a);f${at + 1}(a);f${at + 1}(a)}`)}function f14(a){eval(a)}${handler("f0(req.query.c)")}`,
    };
    expect((await introduced({ head })).sort()).toEqual(
      Object.keys(head)
        .map((path) => `critical code-injection ${path}:1`)
        .sort(),
    );
  });

  it("follows a chain of calls of any depth, and shows its two ends", async () => {
    const chain = repeat(3000, (at) => `function f${at}(a){f${at + 1}(a)}\n`);
    const { findings, unchecked } = await scan({
      head: { "deep.js": `${chain}function f3000(a){eval(a)}\n${handler("f0(req.query.c)")}` },
    });
    expect(unchecked).toEqual([]);
    expect(findings).toMatchObject([{ severity: "critical", line_start: 3001 }]);
    expect(findings[0]!.flow!.map(({ line }) => line).slice(-3)).toEqual([2999, 3000, 3001]);
    expect(findings[0]!.flow![0]!.line).toBe(3002);
  });
});
