import { type Edit, lineStart, nextLine } from "./fix.ts";

/** A run of whole lines that is replaced. `first` counts from 0. */
interface Change {
  first: number;
  removed: string[];
  added: string[];
}

const linesOf = (text: string): string[] => (text ? text.split(/(?<=\n)/) : []);

export function edited(text: string, edits: Edit[]): string {
  const sorted = edits.toSorted((a, b) => b.start - a.start || b.end - a.end);
  return sorted.reduce((now, { start, end, text: fresh }) => now.slice(0, start) + fresh + now.slice(end), text);
}

/** Edits whose line breaks are those of the text. */
export function withBreaksOf(text: string, edits: Edit[]): Edit[] {
  return text.includes("\r\n") ? edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n/g, "\r\n") })) : edits;
}

function changesOf(text: string, edits: Edit[]): Change[] {
  const runs: { start: number; end: number; edits: Edit[] }[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    const [start, end, last] = [lineStart(text, edit.start), nextLine(text, edit.end), runs.at(-1)];
    if (last && start < last.end) Object.assign(last, { end: Math.max(end, last.end), edits: [...last.edits, edit] });
    else runs.push({ start, end, edits: [edit] });
  }
  return runs.map(({ start, end, edits: own }) => {
    const old = text.slice(start, end);
    const moved = own.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const change = {
      first: linesOf(text.slice(0, start)).length,
      removed: linesOf(old),
      added: linesOf(edited(old, moved)),
    };
    const { removed, added } = change;
    while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
    for (; removed.length > 0 && removed[0] === added[0]; change.first++)
      for (const lines of [removed, added]) lines.shift();
    return change;
  });
}

/** Git reads a name with a quote, a backslash or a control character only in quotes. */
const nameIn = (side: string, path: string): string => {
  const quoted = JSON.stringify(`${side}/${path}`);
  return quoted.includes("\\") ? quoted : `${side}/${path}${path.includes(" ") ? "\t" : ""}`;
};

const signed = (sign: string, rows: string[]): string[] =>
  rows.map((row) => `${sign}${row}${row.endsWith("\n") ? "" : "\n\\ No newline at end of file\n"}`);

/** A diff that `git apply` takes, with `context` lines around each change. */
export function unifiedDiff(path: string, text: string, edits: Edit[], context = 3): string {
  const lines = linesOf(text);
  const endOf = ({ first, removed }: Change): number => first + removed.length;
  const hunks: Change[][] = [];
  for (const change of changesOf(text, edits)) {
    const last = hunks.at(-1)?.at(-1);
    if (last && change.first - endOf(last) <= 2 * context) hunks.at(-1)?.push(change);
    else hunks.push([change]);
  }
  let shift = 0;
  const written = hunks.map((changes) => {
    const first = Math.max((changes[0]?.first ?? 0) - context, 0);
    const rows = changes.flatMap((change, at) => [
      ...signed(" ", at === 0 ? lines.slice(first, change.first) : []),
      ...signed("-", change.removed),
      ...signed("+", change.added),
      ...signed(" ", lines.slice(endOf(change), changes[at + 1]?.first ?? endOf(change) + context)),
    ]);
    const [before = 0, after = 0] = ["+", "-"].map((sign) => rows.filter((row) => !row.startsWith(sign)).length);
    const header = `@@ -${first + 1},${before} +${first + 1 + shift},${after} @@\n`;
    shift += after - before;
    return header + rows.join("");
  });
  return `--- ${nameIn("a", path)}\n+++ ${nameIn("b", path)}\n${written.join("")}`;
}
