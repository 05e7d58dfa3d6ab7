import type { LanguageSupport } from "../language.ts";
import { lowerJava } from "./lower.ts";
import { outlineJava } from "./outline.ts";
import { javaResolver } from "./resolver.ts";

export const java: LanguageSupport = { outline: outlineJava, lower: lowerJava, resolver: javaResolver };
