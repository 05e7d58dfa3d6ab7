import type { LanguageModel } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { routePatternChecks } from "../../route-patterns.ts";
import { likelyPackageName } from "../syntax/imports.ts";
import { BUFFER_TYPES } from "../syntax/lower-calls.ts";
import { HOOKS } from "./hooks.ts";
import { handlerSeeds } from "./seeds.ts";

/** Packages whose own name another package has too. */
const NAMESAKES: [RegExp, string][] = [
  [/^crypto\/rand$/, "crypto/rand"],
  [/^text\/template$/, "text/template"],
  [/\/beego\/(v2\/server\/web(\/context)?|(v2\/adapter\/)?context)$/, "beego"],
  [/\/iris\/(v\d\d\/)?context$/, "iris"],
  [/\/hertz\/pkg\/app$/, "hertz"],
];

const ROUTE_PARAMETERS = ["mux.Vars()", "chi.URLParam()", "fiberContext.Params()", "restful.Request().PathParameter()"];

export const go: LanguageModel = {
  id: "go",
  example: {
    path: "page.go",
    inHandler: (body) =>
      `package app\nimport "net/http"\nfunc view(w http.ResponseWriter, r *http.Request) {\nvalue := r.URL.Query().Get("q")\n${body}\n}\n`,
  },
  hooks: HOOKS,
  harmlessTypes:
    /^(u?int\d*|float\d+|bool|time\.(Time|Duration)|(uuid\.UUID|ulid\.ULID|decimal\.Decimal)|(primitive|bson)\.ObjectID|sql\.Null(Int\d\d|Bool|Time|Float64))$/,
  bufferTypes: BUFFER_TYPES,
  frameworkObjects: /^(request|response|[a-z]{3,10}(Context|Controller))$/,
  seeds: handlerSeeds,
  routeChecks: ({ args }) => routePatternChecks(shapeOf(args[0]), ROUTE_PARAMETERS),
  moduleName: (specifier) => NAMESAKES.find(([path]) => path.test(specifier))?.[1] ?? likelyPackageName(specifier),
  sharesFolderScope: true,
};
