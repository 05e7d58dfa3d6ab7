import type { LanguageSupport } from "../language.ts";
import { lowerPython } from "./lower.ts";
import { outlinePython } from "./outline.ts";
import { pythonResolver } from "./resolver.ts";

export const python: LanguageSupport = { outline: outlinePython, lower: lowerPython, resolver: pythonResolver };
