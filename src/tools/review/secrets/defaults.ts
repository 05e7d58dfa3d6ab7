import { secretNamed } from "./named-values.ts";
import { roleOfName } from "./names.ts";
import type { SecretMatch } from "./rule.ts";

const VALUE = /([!#-&(-[\]-_a-z|~]{10,512})/.source;
/** Each has a name, and then the value that is used when that name is not set. */
const FALLBACKS = [
  // A shell, Compose and Spring: ${NAME:-value}, ${NAME=value}, ${app.name:value}.
  `\\$\\{(\\w{1,60}(?=[-=])(?![\\w.-]{1,60}:)|[\\w.-]{1,60}(?=:))(?::?[-=]|:(?![-=?+]))["']?${VALUE}["']?\\}`,
  // Jinja and Helm: name | default("value"). Calls: env("NAME", default="value"), getenv("NAME") ?: "value".
  `(?<![\\w.-])([\\w.-]{1,60})["']?(?:\\)? ?\\| ?default[ (]|, ?(?:default(?:_?[vV]alue)?|fallback) ?[=:] ?|[)\\]] ?(?:\\?[:?]|\\{) ?|\\)\\.(?:orElse|getOrElse|unwrap_or)\\(| \\?= ?)["']${VALUE}["']`,
  // A Makefile: NAME ?= value.
  `^(?:export )?(\\w{1,60})[ \\t]{0,40}\\?=[ \\t]{0,9}${VALUE}\\r?$`,
].map((source) => new RegExp(source, "gmd"));
/** Most files have none of these, and are spared the search. */
const SIGNS = [/\$\{/, /default|fallback|\?[:?=]|\) ?\{ ?["']|[oO]rElse|unwrap_or/, /\?=/];
/** The setting that the whole expression is given to, perhaps through other fallbacks. */
const OUTER_NAME = /(?<![\w.-])([\w.-]{1,60})["']? ?[:=] ?["']?(?:\$\{\w{1,60}:?-|\{\{-? ?){0,3}$/;

/** Values that stand ready for when a variable is not set. Either the variable or the setting may name a secret. */
export function* fallbackValues(text: string): Generator<SecretMatch> {
  for (const pattern of FALLBACKS.filter((_, at) => SIGNS[at]?.test(text))) {
    for (const { 1: name = "", 2: value = "", index, indices } of text.matchAll(pattern)) {
      const outer = OUTER_NAME.exec(text.slice(Math.max(index - 200, 0), index))?.[1] ?? "";
      const role = roleOfName(name) ?? roleOfName(outer);
      if (role && !/^\$[(\w]/.test(value)) yield* secretNamed(role, value, indices?.[2]?.[0] ?? index);
    }
  }
}
