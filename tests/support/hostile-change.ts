import { tempRepo } from "./repo.ts";

/** Markup that would raise an alert, or end the element around it, if it were ever parsed. */
export const MARKUP = "</script></title><img src=x onerror=alert(1)><!--";
export const HOSTILE_PATH = "src/<img src=x onerror=alert(2)>.js";

export const SHOP = {
  "package.json": JSON.stringify({ name: "shop", scripts: { test: "node --test" } }),
  "src/price.js": "exports.total = (unit, count) => unit * count;\n",
  "test/price.test.js": `const test = require("node:test");
const assert = require("node:assert");
const { total } = require("../src/price.js");
test("<b>adds up</b>", () => assert.equal(total(2, 3), 6, ${JSON.stringify(`wrong total ${MARKUP}`)}));
`,
};

/** Breaks the test, and adds a command injection in a file with a hostile name. */
const HOSTILE_EDITS = {
  "src/price.js": "exports.total = (unit, count) => unit + count;\n",
  [HOSTILE_PATH]: `const express = require("express");
const { execSync } = require("node:child_process");
const app = express();
// ${MARKUP} \u202e reversed
app.get("/ping", (req, res) => {
  const host = req.query.host;
  execSync("ping " + host);
  res.end();
});
`,
};

export const hostileRepo = () => tempRepo({ base: SHOP, head: HOSTILE_EDITS });
