import { readFile } from "node:fs/promises";
import { type BlobRef, decodeText, readBlobs } from "../../../git/blobs.ts";
import { contentFiles } from "../../../git/large-files.ts";
import { oncePer } from "../../../git/once-per.ts";
import { pointerIn } from "../../../git/pointers.ts";
import type { Pointer } from "../../../git/store.ts";
import { lineCounter } from "../../../languages/syntax/line-numbers.ts";
import type { Workspace } from "../../change/workspace.ts";
import { findSecrets } from "./find.ts";
import type { SecretKind, SecretMatch } from "./rule.ts";

export const MAX_SCAN_BYTES = 64 * 1024 * 1024;

export interface Secret {
  kind: SecretKind;
  /** In memory only: no contract, cache or log may hold it. */
  value: string;
  line: number;
  endLine: number;
  invalid: boolean;
  /** How near the text comes to calling it an example: it leads up to it, or hints beside it. */
  exampleHint?: "introduced" | "beside";
}

export type SecretsByBlob = ReadonlyMap<string, Secret[]>;

const EXAMPLE_WORDS = /example|sample|e\.g\.|looks? like|such as|generat|token_hex|urandom|openssl rand|your|response/i;
// Bounded: the NEARBY characters before a match.
const INTRODUCTION = /(for example|e\.g\.)[:,]*\s+[^\n]{0,80}$|>>> [^\n]*$/i;
const NEARBY = 400;

/** A slice of a string keeps the whole string alive; a copy does not. */
const copied = (text: string): string => Buffer.from(text).toString();

function secretsOfText(text: string): Secret[] {
  const matches = findSecrets(text);
  if (matches.length === 0) return [];
  const lineAt = lineCounter(text);
  const textOf = ({ start, end, value }: SecretMatch): string => value ?? text.slice(start, end);
  const around = ({ start, end }: SecretMatch): string => text.slice(Math.max(start - NEARBY, 0), end + NEARBY);
  const examples = new Set(matches.filter((match) => EXAMPLE_WORDS.test(around(match))).map(textOf));
  return matches.map((match) => ({
    kind: match.kind,
    value: copied(textOf(match)),
    line: lineAt(match.start),
    endLine: lineAt(match.end),
    invalid: match.invalid ?? false,
    exampleHint: INTRODUCTION.test(text.slice(Math.max(match.start - NEARBY, 0), match.start))
      ? "introduced"
      : examples.has(textOf(match))
        ? "beside"
        : undefined,
  }));
}

/** A NUL byte may stand between two words or, as in UTF-16, inside one: such a file is read both ways. */
export function secretsOfBlob(bytes: Buffer): Secret[] {
  const text = decodeText(bytes);
  const secrets = secretsOfText(text);
  if (!bytes.includes(0)) return secrets;
  const values = new Set(secrets.map(({ value }) => value));
  const lines = new Set(secrets.map(({ line }) => line));
  const joined = secretsOfText(text.replaceAll("\0", ""));
  return [...secrets, ...joined.filter(({ value, line }) => !values.has(value) && !lines.has(line))];
}

/** A file that Git LFS keeps. Its content is scanned in its pointer's place, where it can be. */
export interface LargeFile {
  size: number;
  isRead: boolean;
}

const scansOf = oncePer((_: Workspace) => ({
  found: new Map<string, Secret[]>(),
  large: new Map<string, LargeFile>(),
  turn: Promise.resolve(),
}));

async function scanLargeFiles(workspace: Workspace, pointers: (Pointer & { blob: string })[]): Promise<void> {
  const { found, large } = scansOf(workspace);
  for (const { blob, size } of pointers) large.set(blob, { size, isRead: false });
  const readable = pointers.filter(({ size }) => size <= MAX_SCAN_BYTES);
  const files = await contentFiles(workspace.repo, readable);
  for (const [at, { blob, size }] of readable.entries()) {
    const file = files[at];
    if (!file) continue;
    found.set(blob, secretsOfBlob(await readFile(file)));
    large.set(blob, { size, isRead: true });
  }
}

/** By their pointers' blobs, the large files among those that have been scanned. */
export const largeFilesOf = (workspace: Workspace): ReadonlyMap<string, LargeFile> => scansOf(workspace).large;

/** Scans each blob once in a run, whoever asks. A blob over the limit has no entry in the answer. */
export async function secretsIn(workspace: Workspace, blobs: (BlobRef & { path?: string })[]): Promise<SecretsByBlob> {
  const scans = scansOf(workspace);
  const scanning = scans.turn.then(async () => {
    const unseen = blobs.filter(({ blob, size }) => size <= MAX_SCAN_BYTES && !scans.found.has(blob));
    const distinct = new Map(unseen.map((ref) => [ref.blob, ref])).values();
    const pointers = [];
    for await (const [{ blob, path = "" }, bytes] of readBlobs(workspace.repo, distinct)) {
      scans.found.set(blob, secretsOfBlob(bytes));
      const pointer = pointerIn(bytes);
      if (pointer) pointers.push({ ...pointer, blob, path });
    }
    await scanLargeFiles(workspace, pointers);
  });
  // The caller hears of a failure; the next caller only waits for its turn.
  scans.turn = scanning.catch(() => undefined);
  await scanning;
  return scans.found;
}

/** The secrets of both sides of every changed file. */
export async function secretsOfChange(workspace: Workspace): Promise<SecretsByBlob> {
  const sides = (await workspace.changes()).flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  return secretsIn(
    workspace,
    sides.filter(({ size }) => size > 0),
  );
}
