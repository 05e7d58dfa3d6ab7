import { describe, expect, it } from "vitest";
import { FLASK, introduced, scan } from "./scan.ts";

const SLOW = String.raw`^(\w+\s?)*$`;
const FAST = String.raw`^\w+(\s\w+)*$`;

describe("a slow pattern", () => {
  it("is reported once, where it is written, with the match in its flow", async () => {
    const head = {
      "names.js": `\nexport const NAME = /${SLOW}/;\nexport const CODE = /${SLOW}/i;\n`,
      "app.js": `import { CODE, NAME } from "./names.js";
        app.get("/", (req, res) => {
          const name = req.query.name;
          res.json([NAME.test(name), NAME.exec(name), CODE.test(process.title)]);
        });\n`,
      "names.py": `\n\nNAME = r"${SLOW}"\n`,
      "app.py": `${FLASK}import re\nfrom names import NAME\ndef view():\n    name = request.args["a"]\n    re.match(NAME, name)\n`,
      "Page.java": `class Page {
        static final Pattern NAME = Pattern.compile(${JSON.stringify(SLOW)});
        void doGet(HttpServletRequest request, HttpServletResponse response) {
          String name = request.getParameter("a");
          NAME.matcher(name).matches();
        }
      }\n`,
    };
    const { findings } = await scan({ head });
    const told = findings.map(
      ({ severity, confidence, file, line_start, flow = [] }) =>
        `${severity} ${confidence} ${file}:${line_start} by ${flow.map((step) => `${step.file}:${step.line}`).join(" ")}`,
    );
    expect(told.sort()).toEqual([
      "high high Page.java:2 by Page.java:4 Page.java:5 Page.java:2",
      "high high names.js:2 by app.js:3 app.js:4 names.js:2",
      "high high names.py:3 by app.py:7 app.py:8 names.py:3",
      "medium low names.js:3 by app.js:4 names.js:3",
    ]);
    for (const { cwe, explanation } of findings) {
      expect(cwe).toBe("CWE-1333");
      expect(explanation).toContain('grows exponentially with the length of a text such as "a" many times, then "!"');
    }
  });

  it("is new when it grows worse or loses its limit, and not when it moves or is reworded", async () => {
    const route = (input: string, pattern: string, guard = "") =>
      `const NAME = /${pattern}/;\napp.get("/", (req, res) => {\n${guard}\nres.json(NAME.test(req.query.${input}));\n});\n`;
    const base = {
      "worse.js": route("a", FAST),
      "steeper.js": route("b", "a+$"),
      "unlimited.js": route("c", "c+$", "if (req.query.c.length > 64) return;"),
      "moved.js": route("d", SLOW),
      "reworded.js": route("e", SLOW),
      "linear.go": "package shop\n",
    };
    const head = {
      "worse.js": route("a", SLOW),
      "steeper.js": route("b", "(a+)+$"),
      "unlimited.js": route("c", "c+$"),
      "moved.js": `\n\n${route("d", SLOW)}`,
      "reworded.js": route("e", SLOW.replace("?", "*")),
      "linear.go": `package shop\nimport "regexp"\nvar name = regexp.MustCompile(\`${SLOW}\`)\n`,
    };
    expect((await introduced({ base, head })).sort()).toEqual([
      "high redos steeper.js:1",
      "high redos worse.js:1",
      "medium redos unlimited.js:1",
    ]);
  });
});
