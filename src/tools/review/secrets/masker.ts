import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import type { Workspace } from "../../change/workspace.ts";
import type { ScanFinding } from "../scanner.ts";
import { findSecrets } from "./find.ts";
import { secretsInHistory } from "./history.ts";
import { type Span, valueFinder } from "./known-values.ts";
import { readsAsWords } from "./randomness.ts";
import { MAX_SCAN_BYTES, type Secret, secretsIn, secretsOfChange } from "./scan.ts";

export type Masker = (text: string) => string;

export const MASK = "[redacted]";
const FINGERPRINT = /^[0-9a-f]{16}$/;
const SHORTEST_SECRET = 8;
/** A word that is quoted or assigned. */
const LIKELY_VALUE = /(?<=["'`=:] ?)[^\s"'`=:,;()]{8,}/g;
/** Inside a private key, all but what gives its lines their shape: a patch's signs, quotes, escapes and line ends. */
const KEY_MATERIAL = /(?<!\\)(?!(?<=\n)\+)[A-Za-z0-9+/=]{4,}/g;

function replaced(text: string, spans: Span[]): string {
  let [output, cursor] = ["", 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start > cursor || output === "") output += text.slice(cursor, start) + MASK;
    cursor = Math.max(cursor, end);
  }
  return output + text.slice(cursor);
}

function patternSpans(text: string): Span[] {
  return findSecrets(text).flatMap(({ kind, start, end }) =>
    kind.evidence === "private-key"
      ? [...text.slice(start, end).matchAll(KEY_MATERIAL)].map(({ 0: run, index }) => ({
          start: start + index,
          end: start + index + run.length,
        }))
      : [{ start, end }],
  );
}

/** Masks whatever has a secret's shape, in a text that belongs to no change. */
export const maskShapes: Masker = (text) => replaced(text, patternSpans(text));

/** A key's line may begin with "+", but so does a patch's, whose sign must stay. */
function keepingSign(text: string, span: Span): Span {
  const leadsLine = text[span.start] === "+" && (span.start === 0 || text[span.start - 1] === "\n");
  return leadsLine ? { ...span, start: span.start + 1 } : span;
}

/** Masks whatever has a secret's shape, and these values. */
export function maskerOf(
  workspace: Workspace,
  secrets: Pick<Secret, "value" | "invalid">[],
  commitsShown: string[] = [],
): Masker {
  const { base, head } = workspace;
  const reported = reportedIn(workspace);
  const commits = new Set([base.commit, head.commit, ...commitsShown]);
  const isName = (text: string): boolean => commits.has(text) || head.files.has(text) || base.files.has(text);
  // A weak password is masked where it stands as one. Elsewhere it is an ordinary word.
  const isWord = (value: string): boolean => !/[^a-z_.-]/.test(value) && (value.length < 16 || readsAsWords(value));
  const distinctive = secrets.filter(
    ({ value, invalid }) => !isName(value) && !isWord(value) && (!invalid || value.length >= 20),
  );
  const knownSpans = valueFinder(new Set(distinctive.map(({ value }) => value)));
  const mask: Masker = (text) =>
    replaced(text, [
      ...[...knownSpans(text), ...reported.spansIn(text)].map((span) => keepingSign(text, span)),
      ...patternSpans(text),
    ]);

  return (text) => {
    if (text.length < SHORTEST_SECRET || isName(text) || FINGERPRINT.test(text)) return text;
    const masked = mask(text);
    if (!masked.includes("\0")) return masked;
    const joined = masked.replaceAll("\0", "");
    return mask(joined) === joined ? masked : mask(joined);
  };
}

const reportedIn = oncePer((_: Workspace) => ({ values: new Set<string>(), spansIn: (_text: string): Span[] => [] }));

/** A test may print a value without its line, and a short one would not count as a piece of that line. */
function likelyValues(line: string): string[] {
  return (line.match(LIKELY_VALUE) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word));
}

/**
 * From now on, masks the secrets that outside analysers report in `tree` and Sentinel does not recognise. Only the
 * analyser knows which part of a line is the secret, so all of the line goes.
 */
export async function maskReported(
  workspace: Workspace,
  findings: ScanFinding[],
  tree: Tree = workspace.head,
): Promise<void> {
  const reported = reportedIn(workspace);
  const secrets = findings.filter(
    ({ tool, category, file }) =>
      tool && category === "secret" && (tree.files.get(file)?.size ?? Infinity) <= MAX_SCAN_BYTES,
  );
  if (secrets.length === 0) return;
  for await (const [{ path }, text] of tree.texts(new Set(secrets.map(({ file }) => file)))) {
    const lines = text.split("\n");
    const unknown = secrets
      .filter(({ file }) => file === path)
      .map(({ line_start, line_end }) => lines.slice(line_start - 1, line_end))
      .filter((place) => findSecrets(place.join("\n")).length === 0);
    for (const line of new Set(unknown.flat())) {
      for (const value of [line.trim(), ...likelyValues(line)]) reported.values.add(value);
    }
  }
  reported.spansIn = valueFinder(reported.values);
}

/**
 * Masks whatever has a secret's shape, and the very values that the change's files and commits hold, wherever they
 * turn up. A text keeps its lines, and a path, commit id or fingerprint is returned as it is.
 */
export const secretMasker: (workspace: Workspace) => Promise<Masker> = oncePer(async (workspace) => {
  const found = await secretsOfChange(workspace);
  // The first reviewer reports a history that cannot be read; the masker does without it.
  const history = await secretsInHistory(workspace).catch(() => []);
  const secrets = [...[...found.values()].flat(), ...history.map(({ secret }) => secret)];
  return maskerOf(
    workspace,
    secrets,
    history.map(({ commit }) => commit),
  );
});

/** For lines of a file at the head, which the change may not have touched. */
export async function fileMasker(workspace: Workspace, path: string): Promise<Masker> {
  const entry = workspace.head.files.get(path);
  const own = entry && (await secretsIn(workspace, [entry])).get(entry.blob);
  const [mask, maskOwn] = [await secretMasker(workspace), maskerOf(workspace, own ?? [])];
  return own?.length ? (text) => mask(maskOwn(text)) : mask;
}
