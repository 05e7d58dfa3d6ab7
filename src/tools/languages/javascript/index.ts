import type { LanguageSupport } from "../language.ts";
import { outlineJavaScript } from "./outline.ts";
import { javaScriptResolver } from "./resolver.ts";

export const javascript: LanguageSupport = { outline: outlineJavaScript, resolver: javaScriptResolver };
