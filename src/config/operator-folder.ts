import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../contracts/common/errors.ts";

/** Files for which a shipped one would silently stand in, each with a line that only such a file has. */
const TELLING_LINES: Record<string, RegExp> = {
  "trust_ladder_policy.yaml": /^policy_version:/m,
  "risk_weights_v1.yaml": /^formula_version:/m,
  "repo_config.yaml": /^(defaults|repos):/m,
};
const OPERATOR_FILES = [...Object.keys(TELLING_LINES), "registry.yaml", "agents.yaml", "suites", "rules"];
const YAML_NAME = /\.ya?ml(\.txt)?$/i;

const usualSpelling = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll("-", "_")
    .replace(/\.yml$/, ".yaml");

function namesIn(folder: string): string[] {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (!found) throw new InputError(`SENTINEL_CONFIG_DIR: ${folder} does not exist.`);
  if (found.isDirectory()) return readdirSync(folder).sort();
  throw new InputError(`SENTINEL_CONFIG_DIR: ${folder} is a file. Name the folder that holds it.`);
}

function isMeantAs(name: string, path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return TELLING_LINES[name]?.test(new TextDecoder().decode(readFileSync(path))) ?? false;
}

/** The path of the operator's file `name`, in any letter case and as `.yml` too. */
export function operatorFile(folder: string | undefined, name: string): string | undefined {
  if (!folder) return undefined;
  const names = namesIn(folder);
  const [found, second] = names.filter((each) => usualSpelling(each) === name);
  if (second) throw new InputError(`${folder} has both ${found} and ${second}: keep one.`);
  if (found) return join(folder, found);
  const misnamed = names
    .filter((each) => YAML_NAME.test(each) && !OPERATOR_FILES.includes(usualSpelling(each)))
    .find((each) => usualSpelling(each) === `${name}.txt` || isMeantAs(name, join(folder, each)));
  if (!misnamed) return undefined;
  throw new InputError(`${join(folder, misnamed)} is not read: rename it ${name}, or move it out of the folder.`);
}

/** The names in `folder` that Sentinel reads. */
export function operatorFilesIn(folder: string): string[] {
  return namesIn(folder).filter((name) => OPERATOR_FILES.includes(usualSpelling(name)));
}
