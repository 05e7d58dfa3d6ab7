import type { LanguageSupport } from "../language.ts";
import { goResolver } from "./resolver.ts";
import { lowerGo } from "./syntax/lower.ts";
import { outlineGo } from "./syntax/outline.ts";
import { respellGo } from "./syntax/respell.ts";

export const go: LanguageSupport = { outline: outlineGo, lower: lowerGo, respell: respellGo, resolver: goResolver };
