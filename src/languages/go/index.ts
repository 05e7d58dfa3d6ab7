import type { LanguageSupport } from "../language.ts";
import { withGopath } from "./gopath.ts";
import { publishedGoFiles } from "./published.ts";
import { goResolver } from "./resolver.ts";
import { lowerGo } from "./syntax/lower.ts";
import { outlineGo } from "./syntax/outline.ts";
import { respellGo } from "./syntax/respell.ts";

export const go: LanguageSupport = {
  outline: outlineGo,
  lower: lowerGo,
  respell: respellGo,
  resolver: async (tree) => withGopath(await goResolver(tree), tree),
  published: publishedGoFiles,
};
