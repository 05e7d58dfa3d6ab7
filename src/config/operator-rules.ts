import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../contracts/common/errors.ts";
import { readText } from "./operator.ts";
import { operatorFile } from "./operator-folder.ts";

/** YAML, and what is likely meant as YAML. Hidden names are an editor's, or a mounted volume's own. */
export const RULE_FILE_NAME = /(^|\/)[^./][^/]{0,255}\.(ya?ml(\.txt)?|json)$/i;

function filesUnder(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return filesUnder(path);
    return RULE_FILE_NAME.test(name) ? path : [];
  });
}

/** The files under `rules/` in the operator's folder. */
export function operatorRuleFiles(configDir: string | undefined): { path: string; text: string }[] {
  const folder = operatorFile(configDir, "rules");
  if (!folder) {
    const misplaced = operatorFile(configDir, "rules.yaml");
    if (misplaced) throw new InputError(`${misplaced} is not read: move it into a folder named rules.`);
    return [];
  }
  if (!statSync(folder).isDirectory()) throw new InputError(`${folder} must be a folder of YAML files.`);
  return filesUnder(folder).map((path) => ({ path, text: readText(path) }));
}
