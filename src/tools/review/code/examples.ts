import { startAnalysis } from "../../../analysis/engine/analyse.ts";
import { hitsOf, inRounds, savedIn } from "../../../analysis/engine/compose.ts";
import type { Hit } from "../../../analysis/engine/hits.ts";
import type { LanguageModel, Model } from "../../../analysis/engine/model.ts";
import { answerFrom } from "../../../analysis/engine/questions.ts";
import type { ProgramFile } from "../../../analysis/engine/state.ts";
import { compileModel } from "../../../analysis/library/compile.ts";
import type { Library } from "../../../analysis/library/schema.ts";
import type { Tree, TreeEntry } from "../../../git/tree.ts";
import type { Outline } from "../../../languages/language.ts";
import { builtInLibraries } from "../../../languages/libraries.ts";
import { MODELS, modelFor } from "../../../languages/models.ts";
import { readParts } from "../../../languages/syntax/file-parts.ts";
import { sourcesOf } from "./scan/questions.ts";
import { flowsBySink } from "./sinks.ts";

export interface ExampleResult {
  rule: string;
  code: string;
  fires: boolean;
  found: string[];
  passed: boolean;
}

/** An example is the body of a handler, or whole files, each under a line `--- path`. */
function filesOf(code: string, { example }: LanguageModel): Map<string, string> {
  if (!code.startsWith("--- ")) return new Map([[example.path, example.inHandler(code)]]);
  const parts = code.split(/^--- /m).slice(1);
  return new Map(parts.map((part) => [part.split("\n", 1)[0]?.trim() ?? "", part.slice(part.indexOf("\n") + 1)]));
}

function treeOf(texts: Map<string, string>): Tree {
  const files = new Map(
    [...texts].map(([path, text]) => [path, { path, mode: "100644", blob: path, size: text.length }]),
  );
  return {
    commit: "",
    files,
    links: new Map(),
    text: async (path) => texts.get(path),
    async *texts(paths) {
      for (const path of paths) if (files.has(path)) yield [files.get(path) as TreeEntry, texts.get(path) as string];
    },
  };
}

/** Each example is a repository of its own, too small to need threads or a cache. */
async function findingsIn(texts: Map<string, string>, model: Model): Promise<string[]> {
  const [outlines, programs] = [new Map<string, Outline>(), new Map<string, ProgramFile>()];
  for (const [path, text] of texts) {
    if (modelFor(path)?.id !== model.id) continue;
    const { outline, program } = await readParts(path, text, "program");
    if ("failure" in program || "failure" in outline || outline.value.partial) return [`${path} does not parse`];
    outlines.set(path, outline.value);
    programs.set(path, program.value);
  }
  const { roots, questions, readTemplates } = await sourcesOf(treeOf(texts), outlines, new Set(texts.keys()));
  await readTemplates();
  const { summaries } = await inRounds((slots) => {
    const saved = savedIn.bind(undefined, slots);
    const answer = (question: string): unknown => answerFrom({ ...questions, saved }, question);
    const { analyse } = startAnalysis(model, { program: (path) => programs.get(path), answer });
    return roots.map((path) => analyse(path).summary);
  });
  return flowsBySink(hitsOf(summaries), new Set()).map(([hit]) => labelOf(hit as Hit));
}

/** An untraced finding is told apart, so that it cannot pass for a traced one. */
const untracedLabel = (rule: string): string => `${rule} (no source traced)`;

function labelOf({ rule, isUntraced }: Hit): string {
  const id = rule.ban?.id ?? rule.weakness;
  return isUntraced ? untracedLabel(id) : id;
}

/** Runs a library's examples under the built-in rules and a `team`'s. One that fires must give just that finding. */
export async function testExamples(library: Library, team: Library[]): Promise<ExampleResult[]> {
  const { language, examples = {} } = library;
  const model = compileModel(
    MODELS[language],
    builtInLibraries(language),
    team.filter((each) => each.language === language),
  );
  const results: ExampleResult[] = [];
  for (const [id, { fires = [], untraced = [], quiet = [] }] of Object.entries(examples)) {
    const lists = [
      { rule: id, codes: fires, fires: true },
      { rule: untracedLabel(id), codes: untraced, fires: true },
      { rule: id, codes: quiet, fires: false },
    ];
    for (const { rule, codes, fires } of lists) {
      for (const code of codes) {
        const found = await findingsIn(filesOf(code, model), model);
        results.push({ rule, code, fires, found, passed: found.join() === (fires ? rule : "") });
      }
    }
  }
  return results;
}

/** The weaknesses and banned calls of a library for which no example is reported. */
export function untestedIn({ sinks = [], banned = [], examples }: Library): string[] {
  const ids = new Set([...sinks.map(({ weakness }) => weakness), ...banned.map(({ id }) => id)]);
  return [...ids].filter((id) => !examples?.[id]?.fires?.length && !examples?.[id]?.untraced?.length);
}
