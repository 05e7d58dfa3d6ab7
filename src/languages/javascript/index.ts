import type { LanguageSupport } from "../language.ts";
import { publishedScripts } from "./published.ts";
import { javaScriptResolver } from "./resolver.ts";
import { lowerScript } from "./syntax/lower.ts";
import { outlineJavaScript } from "./syntax/outline.ts";
import { respellScript } from "./syntax/respell.ts";

export const javascript: LanguageSupport = {
  outline: outlineJavaScript,
  lower: lowerScript,
  respell: respellScript,
  resolver: javaScriptResolver,
  published: publishedScripts,
};
