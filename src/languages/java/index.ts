import type { LanguageSupport } from "../language.ts";
import { publishedJava } from "./published.ts";
import { javaResolver } from "./resolver.ts";
import { lowerJava } from "./syntax/lower.ts";
import { outlineJava } from "./syntax/outline.ts";
import { respellJava } from "./syntax/respell.ts";

export const java: LanguageSupport = {
  outline: outlineJava,
  lower: lowerJava,
  respell: respellJava,
  resolver: javaResolver,
  published: publishedJava,
};
