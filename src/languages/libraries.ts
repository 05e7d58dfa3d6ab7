import { readFileSync } from "node:fs";
import type { Library } from "../analysis/library/schema.ts";
import { packagePath } from "../config/package.ts";
import { oncePerText } from "./memo.ts";

export const builtInText = (language: string): string =>
  readFileSync(packagePath(`dist/languages/${language}/models.json`), "utf8");

/** A language's YAML files without their examples, as the build checked and packed them. */
export const builtInLibraries = oncePerText((language: string): Library[] => JSON.parse(builtInText(language)));
