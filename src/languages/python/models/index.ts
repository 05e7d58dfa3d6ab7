import type { LanguageModel } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { routePatternChecks } from "../../route-patterns.ts";
import { DIALECT } from "./dialect.ts";
import { pythonReturnsTo, pythonRouteChecks, pythonSeeds } from "./handlers.ts";
import { HOOKS } from "./hooks.ts";
import { PYTHON_PATTERNS } from "./patterns.ts";

export const python: LanguageModel = {
  id: "python",
  example: {
    path: "page.py",
    inHandler: (body) =>
      `from flask import Flask, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    value = request.args.get("q")\n${body.replace(/^/gm, "    ")}\n`,
  },
  hooks: HOOKS,
  dialect: DIALECT,
  patterns: PYTHON_PATTERNS,
  harmlessTypes:
    /^(int|float|bool|uuid\.UUID|decimal\.Decimal|datetime\.\w+|typing\.Literal\..*|ipaddress\.\w+|pydantic\.(UUID\d|\w*(Int|Float|Bool)|IPvAny\w+|con(int|float)\(\)))$/,
  frameworkObjects: /^request$/,
  seeds: pythonSeeds,
  routeChecks: (route) => [
    ...pythonRouteChecks(route),
    ...routePatternChecks(shapeOf(route.args.find(({ constant }) => String(constant).startsWith("/"))), [
      "request.match_info",
      "request.path_params",
    ]),
  ],
  returnsTo: pythonReturnsTo,
  moduleName: (specifier) => specifier,
  hasSubmodules: true,
};
