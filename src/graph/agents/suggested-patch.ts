import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { GitError } from "../../git/command.ts";
import type { LineRange } from "../../git/diff.ts";
import { grammarOf } from "../../languages/names.ts";
import { withSyntax } from "../../languages/syntax/parse.ts";
import type { Workspace } from "../../tools/change/workspace.ts";
import { unifiedDiff } from "../../tools/review/fixes/patch.ts";
import { fileMasker } from "../../tools/review/secrets/masker.ts";

const LONGEST_REPLACEMENT = 4000;

async function applies({ repo, head }: Workspace, patch: string): Promise<boolean> {
  const env = { GIT_INDEX_FILE: join(repo.tempDir, `index-${randomUUID()}`) };
  await repo.scratchGit(["read-tree", head.commit], { env });
  return repo.scratchGit(["apply", "--cached", "--check"], { env, input: patch }).then(
    () => true,
    (error) => (error instanceof GitError ? false : Promise.reject(error)),
  );
}

/** A patch that puts `replacement` in place of some lines, if git applies it to the head and the result parses. */
export async function suggestedPatch(
  workspace: Workspace,
  path: string,
  range: LineRange,
  replacement: string,
): Promise<string | undefined> {
  const [grammar, text] = [grammarOf(path), await workspace.head.text(path)];
  if (!grammar || text === undefined || !replacement.trim() || replacement.length > LONGEST_REPLACEMENT)
    return undefined;
  const lines = text.split(/(?<=\n)/);
  const old = lines.slice(range.start - 1, range.end).join("");
  const newline = old.includes("\r\n") ? "\r\n" : "\n";
  // Models tend to leave out the indentation of the first line.
  const indent = /^[ \t]*/.exec(old)?.[0] ?? "";
  const indented = /^[ \t]/.test(replacement) ? replacement : indent + replacement;
  const fresh = indented.trimEnd().replace(/\r?\n/g, newline) + (old.endsWith("\n") ? newline : "");
  if (fresh === old) return undefined;

  const result = [...lines.slice(0, range.start - 1), fresh, ...lines.slice(range.end)].join("");
  if (await withSyntax(grammar, result, ({ root }) => root.hasError)) return undefined;
  const start = lines.slice(0, range.start - 1).join("").length;
  const patch = unifiedDiff(path, text, [{ start, end: start + old.length, text: fresh }]);
  // Once masked, a patch that shows a secret would no longer apply.
  const isShowable = (await fileMasker(workspace, path))(patch) === patch;
  return isShowable && (await applies(workspace, patch)) ? patch : undefined;
}
