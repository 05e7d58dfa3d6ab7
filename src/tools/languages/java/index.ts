import type { LanguageSupport } from "../language.ts";
import { lowerJava } from "./lower.ts";
import { outlineJava } from "./outline.ts";
import { javaResolver } from "./resolver.ts";
import { respellJava } from "./respell.ts";

export const java: LanguageSupport = {
  outline: outlineJava,
  lower: lowerJava,
  respell: respellJava,
  resolver: javaResolver,
};
