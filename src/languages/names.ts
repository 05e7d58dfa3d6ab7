import { extname } from "node:path/posix";
import type { LanguageName } from "../contracts/change/change-profile.ts";

export type Grammar = "python" | "javascript" | "typescript" | "tsx" | "go" | "java";

const GRAMMARS = new Map<string, Grammar>([
  [".py", "python"],
  [".pyi", "python"],
  [".pyw", "python"],
  [".js", "javascript"],
  [".jsx", "javascript"],
  [".mjs", "javascript"],
  [".cjs", "javascript"],
  [".ts", "typescript"],
  [".mts", "typescript"],
  [".cts", "typescript"],
  [".tsx", "tsx"],
  [".go", "go"],
  [".java", "java"],
]);

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS.get(extname(path).toLowerCase());
}

export function languageNameOf(path: string): LanguageName {
  const grammar = grammarOf(path);
  return grammar === "tsx" ? "typescript" : (grammar ?? "other");
}

export function isSource(path: string): boolean {
  return grammarOf(path) !== undefined;
}
