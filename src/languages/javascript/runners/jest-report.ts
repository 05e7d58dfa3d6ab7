import type { TestCase } from "../../../contracts/testing/test-results.ts";
import type { JobOutcome } from "../../../executors/executor.ts";
import { addHit, checked, noReport, readWritten, repoPath, testCase } from "../../runners/reports.ts";
import type { LineHits, Report, Request } from "../../runners/runner.ts";

interface Assertion {
  ancestorTitles: string[];
  title: string;
  status: string;
  duration?: number | null;
  failureMessages?: string[] | null;
}

interface FileResult {
  name: string;
  status: string;
  message?: string;
  assertionResults: Assertion[];
}

type Istanbul = Record<
  string,
  {
    statementMap: Record<string, { start: { line: number }; end: { line: number } }>;
    fnMap: Record<string, { loc: { start: { line: number } } }>;
    s: Record<string, number>;
  }
>;

export const REPORT = "report.json";

function casesOf(request: Request, { name: file, status, message, assertionResults }: FileResult): TestCase[] {
  const cases = assertionResults.map((result) =>
    testCase(request, {
      file,
      name: [...result.ancestorTitles, result.title].filter(Boolean).join(" > "),
      status: result.status === "passed" || result.status === "failed" ? result.status : "skipped",
      ms: result.duration,
      stack: result.failureMessages?.join("\n"),
    }),
  );
  // A file that does not load, or whose hook throws, fails with no failed test.
  if (status !== "failed" || cases.some((entry) => entry.status === "failed")) return cases;
  const stack = message?.replace(/^.*Test suite failed to run.*\s*/, "") || "The file failed outside its tests.";
  return [...cases, testCase(request, { file, status: "error", stack })];
}

async function istanbulLines(request: Request): Promise<LineHits> {
  const files: Istanbul = JSON.parse((await readWritten(request.scratch, "coverage/coverage-final.json")) ?? "{}");
  const lines: LineHits = new Map();
  for (const [file, { statementMap, fnMap, s }] of Object.entries(files)) {
    const path = repoPath(request, file);
    const starts = new Set(Object.values(statementMap).map(({ start }) => start.line));
    const last = request.tree.files.get(path)?.size ?? 0;
    const functions = new Set(Object.values(fnMap).map(({ loc }) => loc.start.line));
    for (const [key, { start, end }] of Object.entries(statementMap)) {
      // A statement's later lines run with it, up to the first statement or function inside it.
      let line = start.line;
      do addHit(lines, path, line, (s[key] ?? 0) > 0);
      while (!functions.has(line) && ++line <= Math.min(end.line, last) && !starts.has(line));
    }
  }
  return lines;
}

/** Reads the JSON report that Jest and Vitest share. */
export async function readJestReport(request: Request, outcome: JobOutcome): Promise<Report> {
  const text = await readWritten(request.scratch, REPORT);
  const files: FileResult[] = text === undefined ? [] : JSON.parse(text).testResults;
  if (files.length === 0 && /No test(s| files) found/.test(outcome.output)) return { cases: [] };
  if (text === undefined) return noReport(outcome);
  const cases = files.flatMap((file) => casesOf(request, file));
  return checked(cases, outcome, await istanbulLines(request));
}
