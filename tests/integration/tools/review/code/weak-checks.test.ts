import { expect, it } from "vitest";
import { scan } from "./scan.ts";

const CASES = [
  ['if (value.startsWith("/srv/")) fs.readFileSync(value);', "before it is resolved"],
  ['if (path.resolve(value).startsWith("/srv/files")) fs.readFileSync(value);', "files-old passes"],
  ['fs.readFileSync("/srv/" + value.replaceAll("../", ""));', "makes ../ of ....//"],
  ['res.send("<p>" + value.replace("<", "&lt;"));', "only the first match"],
  ['if (value.includes("example.com")) fetch(value);', "example.com.evil.test passes"],
  ['if (new URL(value).host.endsWith("example.com")) fetch(value);', "evilexample.com passes"],
  ["if (/^api.example\\.com$/.test(new URL(value).host)) fetch(value);", "unescaped dot"],
  ['if (new URL(value).hostname !== "localhost") fetch(value);', "list of forbidden hosts"],
  ['if (value.startsWith("/")) res.redirect(value);', "//host"],
];
const OTHER_WEAKNESS = 'if (value.startsWith("/srv/")) eval(value);';

it("says which check does not suffice and why, but only for the weakness that it was meant against", async () => {
  const handlers = [...CASES.map(([code]) => code), OTHER_WEAKNESS].map(
    (code) => `app.get("/", (req, res) => { const value = req.query.q; ${code} });`,
  );
  const source = [...handlers, 'import fs from "fs";', 'import path from "path";'].join("\n");
  const { findings } = await scan({ head: { "app.js": source } });
  const at = (line: number) => findings.find(({ line_start }) => line_start === line)!;

  for (const [index, [, why]] of CASES.entries()) {
    const { explanation, flow } = at(index + 1);
    expect(explanation).toContain(why);
    expect(flow).toContainEqual(expect.objectContaining({ line: index + 1, note: expect.stringContaining(why!) }));
  }
  expect(at(CASES.length + 1).flow).toHaveLength(2);
});
