import type { LanguageSupport } from "../language.ts";
import { publishedModules } from "./published.ts";
import { pythonResolver } from "./resolver.ts";
import { lowerPython } from "./syntax/lower.ts";
import { outlinePython } from "./syntax/outline.ts";
import { respellPython } from "./syntax/respell.ts";

export const python: LanguageSupport = {
  outline: outlinePython,
  lower: lowerPython,
  respell: respellPython,
  resolver: pythonResolver,
  published: publishedModules,
};
