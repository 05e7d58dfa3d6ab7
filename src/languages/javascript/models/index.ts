import type { LanguageModel } from "../../../analysis/engine/model.ts";
import { BUILT_IN_SUMMARIES } from "./built-ins.ts";
import { registersRoute, scriptReturnsTo, scriptSeeds } from "./handlers.ts";
import { PAGE_PICKS, PAGE_SUMMARIES, PAGE_TESTS } from "./page-hooks.ts";
import { JAVASCRIPT_PATTERNS } from "./patterns.ts";
import { routeChecks } from "./route-checks.ts";
import { SCHEMA_SUMMARIES } from "./schemas.ts";
import { SINK_PICKS, SINK_TESTS } from "./sink-hooks.ts";
import { STORAGE_SUMMARIES } from "./storage.ts";

/** What a handler is handed, and the replies of HTTP clients: input is read from these wherever they are passed. */
const FRAMEWORK_OBJECT =
  /^(request|response|reply|context|toolkit|routeEvent|peerSocket|(fetch|pageRequest|axios(\.\w+)?)\(\))$/;

function moduleName(specifier: string): string {
  // The `request` package is not a handler's request.
  if (FRAMEWORK_OBJECT.test(specifier)) return `npm:${specifier}`;
  return specifier.replace(/^node:/, "").replace(/^(lodash|date-fns|crypto-js)(?:-es)?\/(\w+)(?:\.js)?$/, "$1.$2");
}

export const javascript: LanguageModel = {
  id: "javascript",
  example: {
    path: "app/page.tsx",
    inHandler: (body) => `app.get("/", async (req, res) => {\nconst value = req.query.q;\n${body}\n});\n`,
  },
  hooks: {
    tests: { ...SINK_TESTS, ...PAGE_TESTS, "registers-route": registersRoute },
    picks: { ...SINK_PICKS, ...PAGE_PICKS },
    summaries: { ...BUILT_IN_SUMMARIES, ...SCHEMA_SUMMARIES, ...STORAGE_SUMMARIES, ...PAGE_SUMMARIES },
  },
  patterns: JAVASCRIPT_PATTERNS,
  harmlessTypes: /^(number|boolean|bigint)$/,
  frameworkObjects: FRAMEWORK_OBJECT,
  seeds: scriptSeeds,
  routeChecks,
  returnsTo: scriptReturnsTo,
  moduleName,
  replacesOnce: true,
};
