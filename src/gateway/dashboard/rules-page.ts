import { readFile } from "node:fs/promises";
import { packagePath } from "../../config/package.ts";
import { type Route, route } from "../route.ts";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

let page: Promise<string> | undefined;

/** It holds only the built-in rules, so a link in a pull request or a SARIF file needs no sign-in. */
export const rulesPageRoute: Route = route({
  method: "GET",
  path: "/rules",
  summary: "The rule reference",
  roles: "public",
  scope: "none",
  unmetered: true,
  produces: ["text/html"],
  async handle({ http }) {
    page ??= readFile(packagePath("dist/rules.html"), "utf8");
    return http.body(await page, 200, {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": POLICY,
    });
  },
});
