// MyBatis keeps a method's SQL in an annotation or in an XML file. The engine reads the first, so it is shown a tree
// in which each statement of the second kind that pastes a value is an annotation on its method.
import { createHash } from "node:crypto";
import type { FlowStep } from "../../../contracts/review/findings.ts";
import type { FileChange } from "../../../git/diff.ts";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree, TreeEntry } from "../../../git/tree.ts";
import { type AnnotatedMapper, annotatedMappers, mayBeMapper } from "../../../languages/java/mapper-annotations.ts";
import type { Workspace } from "../../change/workspace.ts";
import type { Inflow, ScanFinding, Scanner } from "../scanner.ts";

interface View {
  workspace: Workspace;
  /** By the path of the interface. */
  mappers: Map<string, AnnotatedMapper>;
  /** For a changed file, the interface as it is shown to have changed. */
  standIns: Map<string, FileChange>;
}

function overlaid(tree: Tree, mappers: Map<string, AnnotatedMapper>): Tree {
  const files = new Map(tree.files);
  for (const [path, { text }] of mappers) {
    const blob = createHash("sha1").update(text).digest("hex");
    files.set(path, { ...(tree.files.get(path) as TreeEntry), blob, size: Buffer.byteLength(text) });
  }
  async function* texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]> {
    for await (const [{ path }, text] of tree.texts(paths))
      yield [files.get(path) as TreeEntry, mappers.get(path)?.text ?? text];
  }
  return { ...tree, files, texts, text: async (path) => mappers.get(path)?.text ?? tree.text(path) };
}

const viewOf = oncePer(async (real: Workspace): Promise<View | undefined> => {
  const mappers = await annotatedMappers(real.head);
  if (mappers.size === 0) return undefined;
  const [base, head] = [overlaid(real.base, await annotatedMappers(real.base)), overlaid(real.head, mappers)];
  const changes = new Map((await real.changes()).map((file) => [file.path, file]));
  const standIns = new Map<string, FileChange>();
  for (const [path, { sources }] of mappers) {
    const [before, after] = [base.files.get(path), head.files.get(path)];
    const source = sources.find((each) => changes.has(each));
    if (changes.has(path) || !source || before?.blob === after?.blob) continue;
    const standIn: FileChange = {
      path,
      type: "modified",
      kind: "text",
      before,
      after,
      added: [],
      removed: [],
      hunks: [],
      elided: false,
    };
    changes.set(path, standIn);
    standIns.set(`${source}\0${path}`, standIn);
  }
  return { workspace: { ...real, base, head, changes: async () => [...changes.values()] }, mappers, standIns };
});

/** Moves a finding from the annotation that was made up to the statement that it stands for. */
function relocated(finding: ScanFinding, mappers: View["mappers"]): ScanFinding {
  const place = finding.rule === "java/sql-injection" && mappers.get(finding.file)?.places.get(finding.line_start);
  if (!place) return finding;
  const last: FlowStep = { file: place.file, line: place.line_start, note: `reaches the statement ${place.id}` };
  const ended = <Account extends Inflow["account"]>(account: Account): Account =>
    account.flow ? { ...account, flow: [...account.flow.slice(0, -1), last] } : account;
  const { id: _, ...lines } = place;
  const inflows = finding.inflows && {
    ...finding.inflows,
    flows: finding.inflows.flows.map((flow) => ({ ...flow, account: ended(flow.account) })),
  };
  return { ...ended(finding), ...lines, inflows };
}

/** Makes `scan` see the statements of XML mappers. */
export const withMappers =
  (scan: Scanner): Scanner =>
  async (context, files) => {
    const changes = await context.workspace.changes();
    const view =
      changes.some(({ path }) => path.endsWith(".java") || mayBeMapper(path)) && (await viewOf(context.workspace));
    if (!view) return scan(context, files);
    const paths = new Set(files.map(({ path }) => path));
    const standIns = [...view.standIns].flatMap(([key, file]) => (paths.has(key.split("\0")[0] ?? "") ? file : []));
    const result = await scan({ ...context, workspace: view.workspace }, [...files, ...standIns]);
    return { ...result, findings: result.findings.map((finding) => relocated(finding, view.mappers)) };
  };
