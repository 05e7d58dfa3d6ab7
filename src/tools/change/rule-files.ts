import { RULE_FILE_NAME } from "../../config/operator-rules.ts";
import type { RuleFile } from "../../contracts/decision/run-document.ts";
import type { Tree } from "../../git/tree.ts";

export const RULES_FOLDER = ".sentinel/rules";

/** Also what stands in the folder's place, such as a link. */
export const isInRulesFolder = (path: string): boolean => /^\.sentinel(\/rules(\/|$)|$)/i.test(path);

/** The files of `tree` that may be meant as a team's rules, with those beside the folder and links, which are faults. */
export function ruleFilesIn({ files, links }: Tree): RuleFile[] {
  return [
    ...[...files.values()].filter(({ path }) => /^\.sentinel\//i.test(path) && RULE_FILE_NAME.test(path)),
    ...[...links.values()].filter(({ path }) => isInRulesFolder(path)),
  ].map(({ path, mode, blob, size }) => ({ path, mode, blob, size }));
}
