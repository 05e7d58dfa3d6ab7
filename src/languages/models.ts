import type { LanguageModel } from "../analysis/engine/model.ts";
import type { Library } from "../analysis/library/schema.ts";
import { go } from "./go/models/index.ts";
import { java } from "./java/models/index.ts";
import { javascript } from "./javascript/models/index.ts";
import { languageNameOf } from "./names.ts";
import { python } from "./python/models/index.ts";

export const MODELS: Record<Library["language"], LanguageModel> = { python, javascript, go, java };

export function modelFor(path: string): LanguageModel | undefined {
  const name = languageNameOf(path);
  return name === "other" ? undefined : MODELS[name === "typescript" ? "javascript" : name];
}
