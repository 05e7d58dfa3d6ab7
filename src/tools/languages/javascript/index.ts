import type { LanguageSupport } from "../language.ts";
import { lowerScript } from "./lower.ts";
import { outlineJavaScript } from "./outline.ts";
import { javaScriptResolver } from "./resolver.ts";

export const javascript: LanguageSupport = {
  outline: outlineJavaScript,
  lower: lowerScript,
  resolver: javaScriptResolver,
};
