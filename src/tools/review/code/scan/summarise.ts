import { areSame, MAX_ROUNDS, type Slots, savedIn, slotsOf } from "../../../../analysis/engine/compose.ts";
import { answerDigest } from "../../../../analysis/engine/digests.ts";
import type { FileSummary } from "../../../../analysis/engine/hits.ts";
import { answerFrom, type Questions } from "../../../../analysis/engine/state.ts";
import type { Tree } from "../../../../git/tree.ts";
import type { Outline } from "../../../../languages/language.ts";
import { oncePerText } from "../../../../languages/memo.ts";
import { type AnalysisContext, analyseFiles } from "../../../../languages/syntax/each-file.ts";
import { keyOf } from "../../../../languages/syntax/part-keys.ts";
import type { Job, KeyReply, Request } from "./messages.ts";
import type { Sources } from "./questions.ts";
import type { Records } from "./records.ts";
import { CodeCheck, type Proviso } from "./reuse.ts";
import type { Threads } from "./threads.ts";

/** One language's files in one tree, and what there is to analyse them with. */
export interface Scan extends Sources, Pick<Job, "language" | "team"> {
  context: AnalysisContext;
  tree: Tree;
  outlines: ReadonlyMap<string, Outline>;
  records: Records;
  threads: Threads;
  /** Why each file that could not be analysed could not. */
  failures: Map<string, string>;
  /** The files that had no usable record. */
  analysed: Set<string>;
}

type Summaries = Map<string, FileSummary>;
let epochs = 0;

async function reply(
  { context, tree, outlines, failures }: Scan,
  questions: Questions,
  request: Request,
): Promise<unknown> {
  if ("question" in request) return answerFrom(questions, request.question);
  if ("keyOf" in request) {
    const [path, entry] = [request.keyOf, tree.files.get(request.keyOf)];
    const asked = (outlines.get(path)?.imports ?? []).map(({ specifier }) => `resolve\n${path}\0${specifier}`);
    const answers: KeyReply["answers"] = [...asked, `published\n${path}`].map((each) => [
      each,
      answerFrom(questions, each),
    ]);
    return { key: entry && keyOf(entry), answers } satisfies KeyReply;
  }
  const result = (await analyseFiles(context, tree, [request.program], "program")).get(request.program);
  if (result && "failure" in result) failures.set(request.program, result.failure);
  return result && "value" in result ? result.value : undefined;
}

/** Every file's summary, given what is saved in `slots`: from a record where one still holds, else made anew. */
async function round(
  scan: Scan,
  code: CodeCheck,
  slots: Slots,
  fixedDigest: (question: string) => string,
): Promise<Summaries> {
  const { context, tree, records, failures, language, team } = scan;
  const questions = { ...scan.questions, saved: (key: string, field: string) => savedIn(slots, key, field) };
  const savedDigest = oncePerText((question) => answerDigest(answerFrom(questions, question)));
  const digestOf = (question: string): string => (question.startsWith("saved\n") ? savedDigest : fixedDigest)(question);
  const summaries: Summaries = new Map();
  const job = { language, team, slots, cacheDir: context.environment.cacheDir, epoch: ++epochs };
  const analyse = async (paths: string[]): Promise<void> => {
    if (paths.length === 0) return;
    await scan.threads.run({ ...job, paths }, (path) => tree.files.get(path)?.size ?? 0, {
      signal: context.signal,
      reply: (request) => reply(scan, questions, request),
      keep(path, result) {
        scan.analysed.add(path);
        if ("failure" in result) return void failures.set(path, failures.get(path) ?? result.failure);
        summaries.set(path, result.summary);
        records.add(tree, path, result);
      },
    });
  };

  const [stale, waiting] = [[] as string[], new Map<string, [Proviso[], FileSummary][]>()];
  for (const path of scan.roots.filter((each) => !failures.has(each))) {
    const candidates: [Proviso[], FileSummary][] = [];
    for (const record of records.of(tree, path)) {
      const provisos = code.provisosOf(record);
      const holds = provisos && record.asked.every(([question, digest]) => digestOf(question) === digest);
      const summary = holds && records.summaryOf(tree, path, record);
      if (summary && provisos.length === 0) summaries.set(path, summary);
      else if (summary) candidates.push([provisos, summary]);
      if (summaries.has(path)) break;
    }
    if (summaries.has(path)) continue;
    if (candidates.length > 0) waiting.set(path, candidates);
    else stale.push(path);
  }
  await analyse(stale);

  // An edit that leaves a function's result as it was goes no further.
  const holds = ([path, id, result]: Proviso): boolean => summaries.get(path)?.results[id] === result;
  for (const [path, candidates] of waiting) {
    const [, summary] = candidates.find(([provisos]) => provisos.every(holds)) ?? [];
    if (summary) summaries.set(path, summary);
  }
  await analyse([...waiting.keys()].filter((path) => !summaries.has(path)));
  return summaries;
}

/** Summarises every file. Those that read what another saves are summarised again, until nothing more is saved. */
export async function summariseTree(scan: Scan): Promise<FileSummary[]> {
  const { context, tree, records, roots } = scan;
  const code = new CodeCheck(context, tree);
  await code.prepare(roots.flatMap((path) => records.of(tree, path)));
  const fixedDigest = oncePerText((question) => answerDigest(answerFrom(scan.questions as Questions, question)));
  let slots: Slots = new Map();
  for (let count = 1; ; count++) {
    const byPath = await round(scan, code, slots, fixedDigest);
    const summaries = roots.flatMap((path) => byPath.get(path) ?? []);
    const next = slotsOf(summaries);
    if (count === MAX_ROUNDS || areSame(slots, next)) return summaries;
    slots = next;
  }
}
