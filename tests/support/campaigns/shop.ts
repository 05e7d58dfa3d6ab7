import { stripeKey } from "../secrets.ts";

const routes = (top: string, more: string) => `${top}function routes(app, db) {
  app.get("/products", (req, res) => res.json(db.query("SELECT name FROM products")));
${more}}

module.exports = { routes };
`;

const search = (query: string) => `  app.get("/search", (req, res) => {
    const rows = db.query(${query});
    const limit = Math.min(Number(req.query.limit ?? 10), 50);
    const names = rows.map((row) => row.name).sort();
    res.json({ names: names.slice(0, limit), payments: Boolean(STRIPE_KEY) });
  });
`;

const testOf = (name: string, route: string, check: string) => `const assert = require("node:assert");
const test = require("node:test");
const { routes } = require("../src/routes.js");

function get(path, query) {
  const handlers = {};
  routes({ get: (at, handler) => (handlers[at] = handler) }, { query: () => [{ name: "tea" }, { name: "jam" }] });
  let body;
  handlers[path]({ query }, { json: (value) => (body = value) });
  return body;
}

test("${name}", () => {
  const body = get(${route});
  ${check}
});
`;

export const SHOP = {
  "package.json": JSON.stringify({ name: "shop", scripts: { test: "node --test" } }),
  "src/routes.js": routes("", ""),
  "test/products.test.js": testOf("lists products", '"/products"', "assert.equal(body.length, 2);"),
};

export const INJECTED = "`SELECT name FROM products WHERE name LIKE '%${req.query.q}%'`";
const BOUND = '"SELECT name FROM products WHERE name LIKE ?", [`%${req.query.q}%`]';

export const routesWith = (key: string, query: string) => routes(`const STRIPE_KEY = ${key};\n\n`, search(query));
export const REPAIRED = routesWith("process.env.STRIPE_KEY", BOUND);
export const SEARCH_TEST = testOf(
  "searches",
  '"/search", { q: "a", limit: 1 }',
  'assert.deepEqual(body.names, ["jam"]);',
);

/** A real feature, with its test, that brings an SQL injection and a key along. */
export function unsafeSearch() {
  const key = stripeKey();
  return { key, files: { "src/routes.js": routesWith(`"${key}"`, INJECTED), "test/search.test.js": SEARCH_TEST } };
}
