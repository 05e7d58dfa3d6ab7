// What a change to templates shows by itself, where the engine traces no input to them.
import type { Hit } from "../../../analysis/engine/hits.ts";
import { EXPOSURES } from "../../../analysis/template.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import { type FileChange, overlaps } from "../../../git/diff.ts";
import { append } from "../../../git/folders.ts";
import type { Tree } from "../../../git/tree.ts";
import { modelFor } from "../../../languages/models.ts";
import { languageNameOf } from "../../../languages/names.ts";
import { outlinesOf } from "../../../languages/outlines.ts";
import { isTestPath, roleOf } from "../../../languages/roles.ts";
import type { Shown } from "../../../languages/templates/builder.ts";
import { isTemplatePath } from "../../../languages/templates/files.ts";
import type { Helpers } from "../../../languages/templates/filters.ts";
import { MAX_TEMPLATE_BYTES, type ReadTemplate, readTemplate } from "../../../languages/templates/index.ts";
import { helpersIn } from "../../../languages/templates/questions.ts";
import type { ToolContext } from "../../change/workspace.ts";
import type { ScanFinding } from "../scanner.ts";

const TEMPLATE_RULE = "template/xss";
const SANITISER = /(saniti[sz]e\w{0,20}|purify\w{0,9}|(bleach|nh3|Jsoup)\.clean|\bxss)\(/i;

type Language = ReadTemplate["hosts"][number];

/** A changed template, whose tags the change may have altered. */
export interface Edited {
  file: FileChange;
  texts: [before: string | undefined, after: string];
  /** The languages whose code may fill it. */
  hosts: Language[];
}

const languageOf = (path: string): string => languageNameOf(path).replace("typescript", "javascript");
const ships = (path: string): boolean => !isTestPath(path) && roleOf(path) !== "generated";

async function textsOf(tree: Tree, paths: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const small = paths.filter((path) => (tree.files.get(path)?.size ?? 0) <= MAX_TEMPLATE_BYTES);
  for await (const [{ path }, text] of tree.texts(small)) texts.set(path, text);
  return texts;
}

const tagsOf = (template: ReadTemplate | undefined): string =>
  JSON.stringify([template?.body ?? [], template?.shown ?? []], (key, value) =>
    /^(line|end)$/.test(key) ? undefined : value,
  );

/** An edit to a template's plain text can open no hole, and so costs no analysis. */
export async function editedTemplates({ workspace }: ToolContext, changes: FileChange[]): Promise<Edited[]> {
  const files = changes.filter(({ path, kind, after }) => kind === "text" && after && isTemplatePath(path));
  if (files.length === 0) return [];
  const [before, after] = await Promise.all([
    textsOf(
      workspace.base,
      files.flatMap((file) => (file.before && isTemplatePath(file.before.path) ? file.before.path : [])),
    ),
    textsOf(
      workspace.head,
      files.map(({ path }) => path),
    ),
  ]);
  const present = new Set([...workspace.head.files.keys()].filter(ships).map(languageOf));
  const read = (path: string, text: string | undefined): ReadTemplate | undefined =>
    text === undefined ? undefined : readTemplate(path, text, () => undefined, "always");
  return files.flatMap((file): Edited[] => {
    const { path } = file;
    const [old, text = ""] = [before.get(file.before?.path ?? ""), after.get(path)];
    const template = read(path, text);
    if (!template || (file.before?.path === path && tagsOf(template) === tagsOf(read(path, old)))) return [];
    const isNodeView = /(^|\/)views\/|\.(njk|nunjucks|swig)$/i.test(path);
    const hosts = template.hosts.filter((host) => present.has(host));
    const likely = hosts.filter((host, at) => at === 0 || (host === "javascript" && isNodeView));
    return [{ file, texts: [old, text], hosts: template.isPage || /html?$|views\//i.test(path) ? likely : [] }];
  });
}

/** A scan covers the languages of the files that it is given, so this is one small file of each that is needed. */
export function hostFilesOf({ files }: Tree, edited: Edited[]): string[] {
  return [...new Set(edited.flatMap(({ hosts }) => hosts))].flatMap((host) => {
    const own = [...files.values()].filter(({ path }) => languageOf(path) === host && ships(path));
    return own.sort((a, b) => a.size - b.size)[0]?.path ?? [];
  });
}

/** A flow that ends in a template is explained by its place there. Any other sink in one has its caller's rule. */
export function asTemplateFinding(finding: ScanFinding, { name, file, root, rule }: Hit): ScanFinding {
  const [, harm] = Object.entries(EXPOSURES).find(([exposure]) => name === `template.${exposure}`) ?? [];
  if (!harm)
    return file !== root && isTemplatePath(file) && !rule.ban
      ? { ...finding, rule: `${modelFor(root)?.id}/${rule.weakness}` }
      : finding;
  const explained = <Told extends Pick<Account, "explanation">>(told: Told): Told => ({
    ...told,
    explanation: told.explanation.replace(WEAKNESSES.xss.harm, harm),
  });
  const inflows = finding.inflows && {
    ...finding.inflows,
    flows: finding.inflows.flows.map((flow) => ({ ...flow, account: explained(flow.account) })),
  };
  return { ...explained(finding), rule: TEMPLATE_RULE, inflows };
}

async function helpersOf(context: ToolContext, edited: Edited[]): Promise<Helpers> {
  const { head } = context.workspace;
  const hosts = new Set<string>(edited.flatMap((each) => each.hosts));
  const paths = [...head.files.keys()].filter((path) => hosts.has(languageOf(path)) && ships(path));
  const helpers = helpersIn(await outlinesOf(context, head, paths));
  return (name) => helpers.get(name)?.kind;
}

/** A value that only gains or loses its quotes is still in the same place. */
const keyOf = ({ name, place }: Shown): string =>
  `${name} ${place === "string" ? "script" : place === "unquoted" ? "attribute" : place}`;

function byKey(shown: Shown[], isExposed: boolean): Map<string, Shown[]> {
  const groups = new Map<string, Shown[]>();
  for (const each of shown) if (Boolean(each.exposure) === isExposed) append(groups, keyOf(each), each);
  return groups;
}

interface Exposed {
  shown: Shown;
  introduced: boolean;
  /** How the base wrote it, where that was harmless. */
  defended?: Shown;
}

/** Each old output excuses one new one, and each defence that is gone accuses one. */
function exposedIn(before: Shown[], after: Shown[], { added }: FileChange): Exposed[] {
  const [wasExposed, wasDefended, isDefended] = [byKey(before, true), byKey(before, false), byKey(after, false)];
  const isOnNewLine = ({ line }: Shown): number => Number(overlaps(added, line));
  return [...byKey(after, true)].flatMap(([key, outputs]) => {
    const old = wasExposed.get(key)?.length ?? 0;
    const gone = (wasDefended.get(key) ?? []).slice(isDefended.get(key)?.length ?? 0);
    return outputs
      .sort((a, b) => isOnNewLine(a) - isOnNewLine(b))
      .map((shown, at) => ({ shown, introduced: at >= old, defended: at >= old ? gone[at - old] : undefined }));
  });
}

/** The change calls a sanitiser in its code more often than before, so a defence may only have moved there. */
function addsSanitiser(changes: FileChange[]): boolean {
  const code = changes.filter(({ path }) => languageNameOf(path) !== "other" && ships(path) && !isTemplatePath(path));
  const lines = code.flatMap(({ hunks }) => hunks.flatMap(({ patch }) => patch.split("\n")));
  const count = (sign: string): number => lines.filter((line) => line[0] === sign && SANITISER.test(line)).length;
  return count("+") > count("-");
}

type Account = Pick<ScanFinding, "title" | "severity" | "confidence" | "explanation" | "origin" | "flow">;

function accountOf(path: string, template: ReadTemplate, exposed: Exposed, mayHaveMoved: boolean): Account | undefined {
  const { shown, defended } = exposed;
  const { exposure = "raw", through, line, spelled } = shown;
  const [name, harm] = [shown.name.replace(/^(this\d+)?\./, ""), EXPOSURES[exposure]];
  if (template.input?.test(name) && through.length === 0 && !shown.isExamined && !template.isMessage) {
    const notes = [`${name} comes from the request`, `reaches ${spelled}`];
    const [flow, explanation] = [
      notes.map((note) => ({ file: path, line, note })),
      `Request input (${name}) reaches ${harm}.`,
    ];
    return { title: WEAKNESSES.xss.title, severity: "high", confidence: "high", origin: "remote", explanation, flow };
  }
  if (defended) {
    const isSure = !mayHaveMoved && !template.isMessage && through.every((each) => defended.through.includes(each));
    return {
      title: "Escaping removed from a template",
      severity: isSure ? "high" : "medium",
      confidence: isSure ? "high" : "medium",
      explanation: `Before this change, ${name} was escaped, cleaned or checked here. Now it reaches ${harm}.`,
    };
  }
  if (exposure !== "raw" || shown.isUsual) return undefined;
  return {
    title: "Possible cross-site scripting",
    severity: template.isMessage ? "low" : "medium",
    confidence: "low",
    explanation: `A value that is not constant (${name}) reaches ${harm}. No request input was traced to it.`,
  };
}

/** At most one finding for each line: the worst of the new ones. */
export async function templateFindings(context: ToolContext, edited: Edited[]): Promise<ScanFinding[]> {
  if (edited.length === 0) return [];
  const [helpers, mayHaveMoved] = [await helpersOf(context, edited), addsSanitiser(await context.workspace.changes())];
  const { cwe, category } = WEAKNESSES.xss;
  const weight = ({ introduced, severity }: ScanFinding): number =>
    2 * Number(introduced) + Number(severity === "high");
  return edited.flatMap(({ file, texts }) => {
    const { path } = file;
    const [before, after] = texts.map((text) => (text ? readTemplate(path, text, helpers, "always") : undefined));
    if (!after?.isPage || after.isAmbiguous || roleOf(path) === "docs" || !ships(path)) return [];
    const byLine = new Map<number, ScanFinding>();
    for (const exposed of exposedIn(before?.shown ?? [], after.shown, file)) {
      const { shown, introduced } = exposed;
      const account = accountOf(path, after, exposed, mayHaveMoved);
      if (!account) continue;
      const finding: ScanFinding = {
        kind: "security",
        rule: TEMPLATE_RULE,
        category,
        cwe: `CWE-${cwe}`,
        file: path,
        line_start: shown.line,
        line_end: shown.line,
        ...account,
        fix_suggestion: shown.fix,
        identity: keyOf(shown),
        introduced,
      };
      const other = byLine.get(shown.line);
      if (!other || weight(finding) > weight(other)) byLine.set(shown.line, finding);
    }
    return [...byLine.values()];
  });
}

const isSure = ({ introduced, severity }: ScanFinding): boolean => introduced && severity === "high";

/** One finding for a line. A traced flow tells more, unless only the template shows that the line is new and harmful. */
export function withUntraced(traced: ScanFinding[], untraced: ScanFinding[]): Set<ScanFinding> {
  const placeOf = ({ rule, file, line_start }: ScanFinding): string => `${rule} ${file} ${line_start}`;
  const byPlace = new Map(traced.map((finding) => [placeOf(finding), finding]));
  const kept = new Set(traced);
  for (const finding of untraced) {
    const twin = byPlace.get(placeOf(finding));
    if (twin && (isSure(twin) || !isSure(finding))) continue;
    if (twin) kept.delete(twin);
    kept.add({ ...finding, flow: finding.flow ?? twin?.flow });
  }
  return kept;
}
