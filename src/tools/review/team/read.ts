import type { Library } from "../../../analysis/library/schema.ts";
import { operatorRuleFiles } from "../../../config/operator-rules.ts";
import { InputError, messageOf } from "../../../contracts/common/errors.ts";
import type { RuleFile } from "../../../contracts/decision/run-document.ts";
import { decodeText, readBlobs } from "../../../git/blobs.ts";
import type { Repository } from "../../../git/repository.ts";
import { SUBMODULE_MODE, SYMLINK_MODE } from "../../../git/tree.ts";
import { isInRulesFolder, RULES_FOLDER } from "../../change/rule-files.ts";

export interface RuleFault {
  path: string;
  /** Starts with the path, and with the line where there is one. */
  message: string;
}

export interface TeamRules {
  /** The sound files, by path. */
  libraries: Map<string, Library>;
  faults: RuleFault[];
}

const MAX_FILES = 100;
const MAX_KIB = 256;
const TOO_MANY = `it holds more than the limit of ${MAX_FILES} rule files: join some.`;
const TOO_LARGE = `the file is larger than the limit of ${MAX_KIB} KiB: split it.`;

function refuse(rules: TeamRules, path: string, cause: string): void {
  rules.faults.push({ path, message: `${path}: ${cause}` });
}

async function add(rules: TeamRules, path: string, text: string): Promise<void> {
  if (!/\.ya?ml$/i.test(path)) return refuse(rules, path, "a rule file's name must end in .yaml or .yml.");
  // Most repositories have no rules, and need not load the schema.
  const { parseLibrary } = await import("../../../languages/library-files.ts");
  const { teamFaultIn } = await import("./limits.ts");
  try {
    rules.libraries.set(path, parseLibrary(path, text, teamFaultIn));
  } catch (error) {
    if (error instanceof InputError) rules.faults.push({ path, message: error.message });
    else refuse(rules, path, messageOf(error));
  }
}

/** The rules under `rules/` in the operator's folder. */
export async function readOperatorRules(configDir: string | undefined): Promise<TeamRules> {
  const rules: TeamRules = { libraries: new Map(), faults: [] };
  const files = operatorRuleFiles(configDir);
  if (files.length > MAX_FILES) refuse(rules, `${configDir}/rules`, TOO_MANY);
  for (const { path, text } of files.slice(0, MAX_FILES)) {
    if (Buffer.byteLength(text) > MAX_KIB * 1024) refuse(rules, path, TOO_LARGE);
    else await add(rules, path, text);
  }
  return rules;
}

/** The operator's rules, then those in `files`. */
export async function readTeamRules(repo: Repository, files: RuleFile[], configDir?: string): Promise<TeamRules> {
  const rules = await readOperatorRules(configDir);
  const isSmall = ({ size }: RuleFile): boolean => size <= MAX_KIB * 1024;
  const inside = files.filter(({ path }) => isInRulesFolder(path));
  const readable = files.filter((file) => !isInRulesFolder(file.path) && isSmall(file)).slice(0, MAX_FILES);
  if (inside.length > MAX_FILES) refuse(rules, RULES_FOLDER, TOO_MANY);
  for (const file of inside.slice(0, MAX_FILES)) {
    const isLink = file.mode === SYMLINK_MODE || file.mode === SUBMODULE_MODE;
    if (isLink) refuse(rules, file.path, "rules must be files, not links or submodules.");
    else if (isSmall(file)) readable.push(file);
    else refuse(rules, file.path, TOO_LARGE);
  }
  for await (const [{ path }, bytes] of readBlobs(repo, readable)) {
    const text = decodeText(bytes);
    if (isInRulesFolder(path)) await add(rules, path, text);
    else if (/^library:/m.test(text)) refuse(rules, path, `rules are read only from ${RULES_FOLDER}/: move it there.`);
  }
  return rules;
}
