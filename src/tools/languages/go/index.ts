import type { LanguageSupport } from "../language.ts";
import { lowerGo } from "./lower.ts";
import { outlineGo } from "./outline.ts";
import { goResolver } from "./resolver.ts";

export const go: LanguageSupport = { outline: outlineGo, lower: lowerGo, resolver: goResolver };
