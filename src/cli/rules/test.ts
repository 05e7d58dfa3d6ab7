import { LANGUAGE_IDS } from "../../analysis/library/schema.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { counted } from "../../contracts/common/wording.ts";
import { readLibraries } from "../../languages/library-files.ts";
import { jsonForLog } from "../../reporters/log-commands.ts";
import { type Pen, penFor, plain } from "../../reporters/terminal.ts";
import { RULES_FOLDER } from "../../tools/change/rule-files.ts";
import { type ExampleResult, testExamples, untestedIn } from "../../tools/review/code/examples.ts";
import type { TeamRules } from "../../tools/review/team/read.ts";
import { reportFailure } from "../terminal/failure.ts";
import { terminalFor, writeResult } from "../terminal/output.ts";
import { ownRules } from "./own.ts";

interface FileResult {
  path: string;
  examples: ExampleResult[];
  /** The weaknesses and banned calls that no example shows to fire. */
  untested: string[];
}

function builtInRules(): TeamRules {
  return { libraries: new Map(LANGUAGE_IDS.flatMap((id) => [...readLibraries(id)])), faults: [] };
}

function failureLines({ rule, code, fires, found }: ExampleResult, pen: Pen): string[] {
  const expected = fires ? `${rule} should fire once` : `${rule} should stay quiet`;
  const lines = code.trimEnd().split("\n");
  return [
    ...pen.prose("    ", `${expected}, but the example gave ${found.join(", ") || "no finding"}:`),
    ...lines.map((line) => pen.paint("dim", `      ${plain(line)}`)),
  ];
}

function fileLines({ path, examples, untested }: FileResult, pen: Pen): string[] {
  const failed = examples.filter(({ passed }) => !passed);
  const mark =
    failed.length > 0
      ? pen.paint("red", "✗")
      : examples.length > 0
        ? pen.paint("green", "✓")
        : pen.paint("yellow", "!");
  const tally = `${examples.length - failed.length} of ${counted(examples.length, "example")} passed`;
  return [
    `${mark} ${plain(path)}: ${examples.length > 0 ? tally : "no examples"}`,
    ...failed.flatMap((result) => failureLines(result, pen)),
    ...(untested.length > 0 ? pen.prose("    ", `No example fires for ${untested.join(", ")}.`) : []),
  ];
}

export async function testRules(
  dir: string | undefined,
  flags: { builtIn?: boolean; format: "text" | "json" },
): Promise<void> {
  const { libraries, faults } = flags.builtIn ? builtInRules() : await ownRules(dir);
  if (libraries.size + faults.length === 0)
    throw new InputError(`There are no rules to test: put YAML files in ${RULES_FOLDER}/, or add --built-in.`);
  const [own, pen] = [flags.builtIn ? [] : [...libraries.values()], penFor(terminalFor())];
  const files: FileResult[] = [];
  for (const [path, library] of libraries) {
    const file = { path, examples: await testExamples(library, own), untested: untestedIn(library) };
    files.push(file);
    if (flags.format === "text") writeResult(fileLines(file, pen).join("\n"));
  }
  if (flags.format === "json") writeResult(jsonForLog({ files, faults }));
  if (files.some(({ examples }) => examples.some(({ passed }) => !passed))) process.exitCode = 1;
  for (const { message } of faults) reportFailure(message);
}
