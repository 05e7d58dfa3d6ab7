import type { LanguageSupport } from "../language.ts";
import { lowerPython } from "./lower.ts";
import { outlinePython } from "./outline.ts";
import { pythonResolver } from "./resolver.ts";
import { respellPython } from "./respell.ts";

export const python: LanguageSupport = {
  outline: outlinePython,
  lower: lowerPython,
  respell: respellPython,
  resolver: pythonResolver,
};
