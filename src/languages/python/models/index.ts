import type { LanguageModel } from "../../../analysis/engine/model.ts";
import { pythonReturnsTo, pythonRouteChecks, pythonSeeds } from "./handlers.ts";
import { HOOKS } from "./hooks.ts";

export const python: LanguageModel = {
  id: "python",
  example: {
    path: "page.py",
    inHandler: (body) =>
      `from flask import Flask, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    value = request.args.get("q")\n${body.replace(/^/gm, "    ")}\n`,
  },
  hooks: HOOKS,
  harmlessTypes:
    /^(int|float|bool|uuid\.UUID|decimal\.Decimal|datetime\.\w+|typing\.Literal\..*|ipaddress\.\w+|pydantic\.(UUID\d|\w*(Int|Float|Bool)|IPvAny\w+|con(int|float)\(\)))$/,
  frameworkObjects: /^request$/,
  seeds: pythonSeeds,
  routeChecks: pythonRouteChecks,
  returnsTo: pythonReturnsTo,
  moduleName: (specifier) => specifier,
  hasSubmodules: true,
};
