import type { LanguageSupport } from "../language.ts";
import { lowerScript } from "./lower.ts";
import { outlineJavaScript } from "./outline.ts";
import { javaScriptResolver } from "./resolver.ts";
import { respellScript } from "./respell.ts";

export const javascript: LanguageSupport = {
  outline: outlineJavaScript,
  lower: lowerScript,
  respell: respellScript,
  resolver: javaScriptResolver,
};
