import type { Library } from "../../../analysis/library/schema.ts";
import { operatorRuleFiles } from "../../../config/operator-rules.ts";
import { InputError, messageOf } from "../../../contracts/common/errors.ts";
import type { RuleFile } from "../../../contracts/decision/run-document.ts";
import type { FileNote } from "../../../contracts/review/findings.ts";
import { decodeText, readBlobs } from "../../../git/blobs.ts";
import type { Repository } from "../../../git/repository.ts";
import { SUBMODULE_MODE, SYMLINK_MODE } from "../../../git/tree.ts";
import { isInRulesFolder } from "../../change/rule-files.ts";

export interface TeamRules {
  /** The sound files, by path. */
  libraries: Map<string, Library>;
  /** The others. A reason starts with the path, and with the line where there is one. */
  faults: FileNote[];
}

const MAX_FILES = 100;
const MAX_KIB = 256;

function limitBroken(at: number, size: number): string | undefined {
  if (at >= MAX_FILES) return `there are more than ${MAX_FILES} rule files: join some.`;
  return size > MAX_KIB * 1024 ? `the file is larger than the limit of ${MAX_KIB} KiB: split it.` : undefined;
}

const refuse = (rules: TeamRules, path: string, cause: string): void =>
  void rules.faults.push({ path, reason: `${path}: ${cause}` });

async function add(rules: TeamRules, path: string, text: string): Promise<void> {
  if (!/\.ya?ml$/i.test(path)) return refuse(rules, path, "a rule file's name must end in .yaml or .yml.");
  // Most repositories have no rules, and need not load the schema.
  const { parseLibrary } = await import("../../../languages/library-files.ts");
  try {
    rules.libraries.set(path, parseLibrary(path, text));
  } catch (error) {
    if (error instanceof InputError) rules.faults.push({ path, reason: error.message });
    else refuse(rules, path, messageOf(error));
  }
}

/** The rules under `rules/` in the operator's folder. */
export async function readOperatorRules(configDir: string | undefined): Promise<TeamRules> {
  const rules: TeamRules = { libraries: new Map(), faults: [] };
  for (const [at, { path, text }] of operatorRuleFiles(configDir).entries()) {
    const cause = limitBroken(at, Buffer.byteLength(text));
    if (cause) refuse(rules, path, cause);
    else await add(rules, path, text);
    if (at >= MAX_FILES) break;
  }
  return rules;
}

/** The operator's rules, then those in `files`. */
export async function readTeamRules(repo: Repository, files: RuleFile[], configDir?: string): Promise<TeamRules> {
  const rules = await readOperatorRules(configDir);
  const inside = files.filter(({ path }) => isInRulesFolder(path));
  const readable = inside.slice(0, MAX_FILES + 1).filter(({ path, mode, size }, at) => {
    const isLink = mode === SYMLINK_MODE || mode === SUBMODULE_MODE;
    const cause = isLink ? "rules must be files, not links or submodules." : limitBroken(at, size);
    if (cause) refuse(rules, path, cause);
    return !cause;
  });
  const beside = files.filter(({ path, size }, at) => !isInRulesFolder(path) && !limitBroken(at, size));
  for await (const [{ path }, bytes] of readBlobs(repo, [...readable, ...beside])) {
    const text = decodeText(bytes);
    if (isInRulesFolder(path)) await add(rules, path, text);
    else if (/^library:/m.test(text)) refuse(rules, path, "rules are read only from .sentinel/rules/: move it there.");
  }
  return rules;
}
