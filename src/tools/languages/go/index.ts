import type { LanguageSupport } from "../language.ts";
import { lowerGo } from "./lower.ts";
import { outlineGo } from "./outline.ts";
import { goResolver } from "./resolver.ts";
import { respellGo } from "./respell.ts";

export const go: LanguageSupport = { outline: outlineGo, lower: lowerGo, respell: respellGo, resolver: goResolver };
