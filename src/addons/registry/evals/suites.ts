import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../../config/operator.ts";
import { operatorFile } from "../../../config/operator-folder.ts";
import { packagePath } from "../../../config/package.ts";
import { parseYamlFile } from "../../../config/yaml-file.ts";
import { InputError, messageOf } from "../../../contracts/common/errors.ts";
import { type Violation, violationOf } from "../../../contracts/common/validate.ts";
import { type EvalCase, EvalSuite, type SuiteView } from "../../../contracts/registry/evals.ts";
import { RegistryName } from "../../../contracts/settings/registry.ts";

const SUITE_FILE = /^([^.].*)\.ya?ml$/i;
const FILLER = /\{\{(hex|digits|base32|alnum):(\d{1,4})\}\}/g;
const [DIGITS, UPPER] = ["0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const ALPHABETS = {
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
  base32: `${UPPER}234567`,
  alnum: `${DIGITS}${UPPER}${UPPER.toLowerCase()}`,
};

function caseViolation({ id, expect }: EvalCase, index: number, all: EvalCase[]): Violation | undefined {
  const at = (message: string, ...keys: string[]): Violation => ({ path: ["cases", `${index}`, ...keys], message });
  if (all.findIndex((other) => other.id === id) < index) return at("is the id of an earlier case", "id");
  if (Object.keys(expect).every((key) => key === "at")) return at("names no grader", "expect");
  try {
    new RegExp(expect.regex ?? "", "u");
    return undefined;
  } catch (error) {
    return at(`is not valid: ${messageOf(error)}`, "expect", "regex");
  }
}

/** `{{alnum:36}}` in an input becomes 36 characters that look random, so that no suite has to hold a key. */
function filled(each: EvalCase): EvalCase {
  const input = JSON.stringify(each.input).replace(FILLER, (_, name: keyof typeof ALPHABETS, length, offset) => {
    const bytes = createHash("shake256", { outputLength: Number(length) })
      .update(`${each.id} ${offset}`)
      .digest();
    return Array.from(bytes, (byte) => ALPHABETS[name][byte % ALPHABETS[name].length]).join("");
  });
  return { ...each, input: JSON.parse(input) };
}

function suitesIn(folder: string): [string, EvalSuite][] {
  return (existsSync(folder) ? readdirSync(folder).sort() : []).flatMap((file) => {
    const [capability, path] = [SUITE_FILE.exec(file)?.[1]?.toLowerCase(), join(folder, file)];
    if (capability === undefined) return [];
    if (violationOf(RegistryName, capability)) {
      throw new InputError(`${path}: the file's name is its capability, and may hold letters, digits and dashes.`);
    }
    const check = ({ cases }: EvalSuite): Violation | undefined => cases.map(caseViolation).find(Boolean);
    const suite = parseYamlFile(path, readText(path), EvalSuite, check, { keepsNull: true });
    return [[capability, { ...suite, cases: suite.cases.map(filled) }]];
  });
}

/** A file in the operator's `suites/` adds a capability, or replaces the shipped suite of the same name. */
export function loadSuites(configDir: string | undefined): Map<string, EvalSuite> {
  const folders = [packagePath("dist/addons/registry/suites"), operatorFile(configDir, "suites") ?? []].flat();
  return new Map(folders.flatMap(suitesIn));
}

export function suiteView([capability, { description, reviews, cases }]: [string, EvalSuite]): SuiteView {
  const open = cases.filter(({ secret }) => !secret);
  return { capability, description, reviews: reviews ?? null, cases: open, secret_cases: cases.length - open.length };
}
