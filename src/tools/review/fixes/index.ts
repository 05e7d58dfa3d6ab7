import { basename } from "node:path/posix";
import { listed } from "../../../contracts/common/wording.ts";
import type { Finding } from "../../../contracts/review/findings.ts";
import { readBlobs } from "../../../git/blobs.ts";
import { foldersAbove, inFolder } from "../../../git/folders.ts";
import type { Tree } from "../../../git/tree.ts";
import { grammarOf, languageNameOf } from "../../../languages/names.ts";
import { isTestPath } from "../../../languages/roles.ts";
import { isMinified, withSyntax } from "../../../languages/syntax/parse.ts";
import { type PlainNode, plainTree } from "../../../languages/syntax/plain-tree.ts";
import { placesIn } from "../../../languages/syntax/walk.ts";
import type { Workspace } from "../../change/workspace.ts";
import type { Masker } from "../secrets/masker.ts";
import { builtText } from "./built-text.ts";
import { sinkAt, standsFor } from "./calls.ts";
import { fixDecorators } from "./decorators.ts";
import { type Edit, type Fix, type Fixer, nextLine, type Site, shown } from "./fix.ts";
import { fixMapper } from "./mappers.ts";
import { fixMarkup } from "./markup.ts";
import { edited, unifiedDiff, withBreaksOf } from "./patch.ts";
import { fixSetting } from "./settings.ts";
import { fixShell } from "./shell.ts";
import { fixSql } from "./sql.ts";
import { fixTls, fixYaml } from "./switches.ts";

/** By the last part of a rule's id. */
const FIXERS: Record<string, Fixer[]> = {
  "sql-injection": [fixMapper, fixSql],
  "command-injection": [fixShell],
  "unsafe-deserialization": [fixYaml],
  "tls-unverified": [fixTls],
  xss: [fixMarkup],
  "auth-check-ineffective": [fixDecorators],
  "privileged-container": [fixSetting],
  "deletion-protection-removed": [fixSetting],
  "public-bucket": [fixSetting],
  "unverified-download": [fixSetting],
  "script-injection": [async (site) => (await import("./workflows.ts")).fixWorkflow(site)],
};
const MAX_FILE_LENGTH = 256 * 1024;
const MAX_PER_FILE = 20;
const MANIFESTS = ["package.json", "requirements.txt", "pyproject.toml", "go.mod"];
const DATABASE_MODULE = /^(db|database|connection|pool)\./;
const MAX_DATABASE_MODULES = 5;

/** With no mechanical fix, the rule's advice is led by what this line does. */
function plainFix(site: Site): Fix | undefined {
  const call = sinkAt(site);
  const values = (call?.args ?? []).flatMap((argument) => {
    const holes = call && builtText(standsFor(call, argument))?.holes;
    return (
      holes?.map(({ code }) => code) ??
      (/^(identifier|attribute|subscript\w*|member_expression)$/.test(argument.type) ? argument.text : [])
    );
  });
  const callee = call && [call.callee, call.method].map(shown).find((name) => name.startsWith("`"));
  if (!callee || values.length === 0) return undefined;
  return {
    advice: `Here ${callee} is given ${listed([...new Set(values.map(shown))])}. ${site.finding.fix_suggestion}`,
  };
}

async function surroundingsOf(head: Tree, path: string): Promise<string[]> {
  const manifests = foldersAbove(path).flatMap((folder) => MANIFESTS.map((name) => inFolder(folder, name)));
  const modules = [...head.files.keys()].filter(
    (each) =>
      DATABASE_MODULE.test(basename(each)) && languageNameOf(each) === languageNameOf(path) && !isTestPath(each),
  );
  const texts: string[] = [];
  for await (const [, text] of head.texts([...manifests, ...(modules.length > MAX_DATABASE_MODULES ? [] : modules)]))
    texts.push(text.slice(0, MAX_FILE_LENGTH));
  return texts;
}

/** The patch, if its result parses and it shows no secret: once masked, it would no longer apply. */
async function patchOf(
  { repo, head }: Workspace,
  path: string,
  text: string,
  fix: Edit[],
  mask: Masker,
): Promise<string | undefined> {
  const [grammar, edits, entry] = [grammarOf(path), withBreaksOf(text, fix), head.files.get(path)];
  if (!entry || (grammar && (await withSyntax(grammar, edited(text, edits), ({ root }) => root.hasError))))
    return undefined;
  // The text was read without its BOM, which git compares too.
  let stored = text;
  if (entry.size !== Buffer.byteLength(text))
    for await (const [, bytes] of readBlobs(repo, [entry])) stored = bytes.toString();
  const shift = stored.length - text.length;
  const moved = edits.map((edit) => ({ ...edit, start: edit.start + shift, end: edit.end + shift }));
  return [3, 1]
    .map((context) => unifiedDiff(path, stored, moved, context))
    .find((patch) => mask(patch) === patch && !patch.includes("\ufffd"));
}

async function rootOf(path: string, text: string): Promise<PlainNode | undefined> {
  const grammar = grammarOf(path);
  return grammar && withSyntax(grammar, text, (syntax) => (syntax.root.hasError ? undefined : plainTree(syntax)));
}

/** Gives one file's findings advice that is written for their lines, and a patch where the fix is mechanical. */
export async function withFixes(
  workspace: Workspace,
  findings: Finding[],
  text: string,
  mask: Masker,
): Promise<Finding[]> {
  const path = findings[0]?.file ?? "";
  if (text.length > MAX_FILE_LENGTH || isMinified(text)) return findings;
  const root = await rootOf(path, text);
  const places = root ? placesIn(root) : [];
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  let surroundings: Promise<string[]> | undefined;

  async function fixed(finding: Finding): Promise<Finding> {
    const [language = "", weakness = ""] = finding.rule.split("/");
    const [start = text.length, last = text.length] = [starts[finding.line_start - 1], starts[finding.line_end - 1]];
    const end = nextLine(text, last);
    const site: Site = {
      finding,
      language,
      text,
      start,
      end,
      places: places.filter(
        ({ node }) =>
          node.line <= finding.line_end &&
          node.endLine >= finding.line_start &&
          (node.start >= start || node.get("arguments") !== undefined),
      ),
      surroundings: () => (surroundings ??= surroundingsOf(workspace.head, path)),
    };
    let fix: Fix | undefined;
    for (const fixer of [...(Object.hasOwn(FIXERS, weakness) ? (FIXERS[weakness] ?? []) : []), plainFix])
      fix ??= await fixer(site);
    if (!fix) return finding;
    const patch = fix.edits && (await patchOf(workspace, path, text, fix.edits, mask));
    return { ...finding, fix_suggestion: mask(fix.advice), ...(patch && { suggested_patch: patch }) };
  }
  const done: Finding[] = [];
  for (const [at, finding] of findings.entries()) done.push(at < MAX_PER_FILE ? await fixed(finding) : finding);
  return done;
}
