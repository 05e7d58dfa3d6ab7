import { type Grammar, grammarOf } from "../../../languages/names.ts";
import { roleOf } from "../../../languages/roles.ts";
import { withSyntax } from "../../../languages/syntax/parse.ts";
import { compareSides, type FileRules } from "../introduced.ts";
import { lineCounter } from "../line-numbers.ts";
import { MAX_FILE_BYTES, type QualityCheck, qualityFinding } from "./check.ts";

const EMPTY_CATCH = /\bcatch\s{0,9}(\([\w\s:]{0,80}\)\s{0,9})?\{\s{0,200}\}/g;

/** A handler for every error that does nothing. One for a named error, or with a comment in it, is a decision. */
const SWALLOWS: Record<Grammar, RegExp> = {
  python: /\bexcept( (Base)?Exception( as \w+)?)?:\s{1,200}(pass|\.\.\.)[ \t]*$/gm,
  javascript: EMPTY_CATCH,
  typescript: EMPTY_CATCH,
  tsx: EMPTY_CATCH,
  go: /\bif err != nil \{\s{0,200}\}/g,
  java: /\bcatch ?\((final )?(Runtime)?(Exception|Throwable) (?!ignore|expected|_)\w+\)\s{0,9}\{\s{0,200}\}/g,
};

const swallowedErrors: FileRules = async (path, text) => {
  const grammar = grammarOf(path);
  const matches = grammar ? [...text.matchAll(SWALLOWS[grammar])] : [];
  if (!grammar || matches.length === 0) return [];
  // Only a parse tells the keyword from the same word in a string or comment.
  const inCode = await withSyntax(grammar, text, ({ root }) =>
    matches.filter(({ index }) => root.descendantForIndex(index, index + 1)?.isNamed === false),
  );
  const lineAt = lineCounter(text);
  return inCode.map(({ 0: handler, index }) =>
    qualityFinding("swallowed-error", {
      category: "error-handling",
      file: path,
      line_start: lineAt(index),
      line_end: lineAt(index + handler.length - 1),
      cwe: "CWE-390",
      title: "Every error is swallowed here",
      explanation: "The handler catches any failure and does nothing, so a bug in the guarded code goes unseen.",
      fix_suggestion: "Catch only the error that is expected, log it, or say in a comment why it is safe to ignore.",
      identity: "",
    }),
  );
};

export const checkSwallowedErrors: QualityCheck = ({ workspace }, files) => {
  const code = files.filter(({ path, before, after }) => {
    const size = Math.max(before?.size ?? 0, after?.size ?? 0);
    return roleOf(path) === "code" && grammarOf(path) && size <= MAX_FILE_BYTES;
  });
  return compareSides(workspace, code, { before: swallowedErrors, after: swallowedErrors });
};
