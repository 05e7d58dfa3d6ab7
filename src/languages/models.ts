import type { LanguageModel } from "../analysis/engine/model.ts";
import type { LanguageName } from "../contracts/change/change-profile.ts";
import { go } from "./go/models/index.ts";
import { java } from "./java/models/index.ts";
import { javascript } from "./javascript/models/index.ts";
import { languageNameOf } from "./names.ts";
import { python } from "./python/models/index.ts";

const MODELS: Partial<Record<LanguageName, LanguageModel>> = { python, javascript, typescript: javascript, go, java };

export function modelFor(path: string): LanguageModel | undefined {
  return MODELS[languageNameOf(path)];
}
