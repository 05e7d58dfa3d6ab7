import type { LanguageName } from "../../../contracts/change-profile.ts";
import { languageNameOf } from "../../languages/names.ts";
import type { LanguageModel } from "./engine/model.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { python } from "./python/index.ts";

const MODELS: Partial<Record<LanguageName, LanguageModel>> = { python, javascript, typescript: javascript, go, java };

export function modelFor(path: string): LanguageModel | undefined {
  return MODELS[languageNameOf(path)];
}
