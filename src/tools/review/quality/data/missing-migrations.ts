import { listed } from "../../../../contracts/common/wording.ts";
import type { FileChange } from "../../../../git/diff.ts";
import { foldersAbove, inFolder } from "../../../../git/folders.ts";
import type { Tree } from "../../../../git/tree.ts";
import { isSpecimenPath, isTestPath } from "../../../../languages/roles.ts";
import type { Workspace } from "../../../change/workspace.ts";
import type { ScanFinding } from "../../scanner.ts";
import { MAX_FILE_BYTES, type QualityCheck, qualityFinding } from "../check.ts";
import { type Column, type Model, ORMS, type Orm } from "./models.ts";

const PROJECT_FILES = [
  "package.json",
  "pyproject.toml",
  "setup.py",
  "manage.py",
  "alembic.ini",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
];
/** Where a migration turns to another table. */
const NEXT_TABLE = /(?=CreateModel|AddField|create_?table|alter[ _]?table|create table|op\.add_column|<addColumn)/i;

const plain = (name: string): string => name.toLowerCase().replaceAll("_", "");
const keyOf = ({ name, stored }: Column): string => plain(stored ?? name);
const wordsIn = (text: string): Set<string> => new Set(text.match(/\w+/g)?.map(plain));
const hasColumn = (words: Set<string>, column: Column): boolean =>
  words.has(keyOf(column)) || words.has(`${keyOf(column)}id`);

/** The migrations that serve a file's models: those beside it, or those of the nearest project that has any. */
function migrationsFor(path: string, orm: Orm, all: string[], head: Tree): string[] {
  const folders = foldersAbove(path);
  if (orm.isLocal) {
    const app = path.slice(0, path.search(/(?<=^|\/)models(\.py$|\/)/));
    return all.filter((each) => each.startsWith(`${app}migrations/`));
  }
  const project = folders.find((folder) => PROJECT_FILES.some((name) => head.files.has(inFolder(folder, name)))) ?? "";
  return all.filter((each) => project === "" || each.startsWith(`${project}/`));
}

async function textsOf(tree: Tree, paths: string[]): Promise<string[]> {
  const texts: string[] = [];
  for await (const [, text] of tree.texts(paths.filter((path) => (tree.files.get(path)?.size ?? 0) <= MAX_FILE_BYTES)))
    texts.push(text);
  return texts;
}

interface Drift {
  path: string;
  model: Model;
  added: Column[];
  altered: Column[];
  removed: Column[];
}

/** How the models differ. A column may move between classes and files, as to a shared base, and stay what it was. */
async function driftsIn({ base, head }: Workspace, orm: Orm, files: FileChange[]): Promise<Drift[]> {
  const read = async (tree: Tree, side: "before" | "after"): Promise<[string, Model][]> => {
    const models: [string, Model][] = [];
    for await (const [{ path }, text] of tree.texts(files.flatMap((file) => file[side]?.path ?? [])))
      for (const model of orm.read(text)) models.push([path, model]);
    return models;
  };
  const now = await read(head, "after");
  const then = now.length > 0 ? await read(base, "before") : [];
  const keysOf = (path: string, { name, table }: Model): string[] => [`${path} ${name}`, name, `:${table ?? name}`];
  const earlier = new Map(then.flatMap(([path, model]) => keysOf(path, model).map((key) => [key, model] as const)));
  const drifts = now.map(([path, model]): Drift => {
    const old = keysOf(path, model)
      .map((key) => earlier.get(key))
      .find(Boolean);
    const [had, has] = [
      new Map(old?.columns.map((column) => [keyOf(column), column])),
      new Set(model.columns.map(keyOf)),
    ];
    return {
      path,
      model,
      added: model.columns.filter((column) => !had.has(keyOf(column))),
      altered: model.columns.filter((column) => (had.get(keyOf(column))?.shape ?? column.shape) !== column.shape),
      removed: [...had.values()].filter((column) => !has.has(keyOf(column))),
    };
  });
  const inherited = new Set(now.flatMap(([, model]) => (model.isAbstract ? model.columns.map(keyOf) : [])));
  return drifts.flatMap((drift) =>
    drift.model.isAbstract && !earlier.has(drift.model.name)
      ? []
      : { ...drift, removed: drift.removed.filter((column) => !inherited.has(keyOf(column))) },
  );
}

function findingOf({ path, model, added, altered, removed }: Drift, { advice }: Orm): ScanFinding {
  const phrase = (verb: string, columns: Column[]): string[] =>
    columns.length > 0 ? [`${verb} ${listed(columns.map(({ name }) => `\`${name}\``))}`] : [];
  const what = [...phrase("gains", added), ...phrase("changes", altered), ...phrase("loses", removed)].join(" and ");
  return qualityFinding("missing-migration", {
    category: "migration",
    severity: added.length > 0 ? "medium" : "low",
    file: path,
    line_start: (added[0] ?? altered[0] ?? model).line,
    title: `${model.name} changed without a migration`,
    explanation: `The model ${what}, and no migration does the same. Tests that build their tables from the models will pass, while a real database will not match.`,
    fix_suggestion: advice,
    identity: model.name,
  });
}

async function missingFor(workspace: Workspace, orm: Orm, files: FileChange[]): Promise<ScanFinding[]> {
  const { head } = workspace;
  const isOwn = (path: string): boolean => !isTestPath(path) && !isSpecimenPath(path);
  const sources = files.filter(
    ({ path, after }) =>
      orm.files.test(path) &&
      isOwn(path) &&
      !/(^|\/)(migrations?|alembic)\//.test(path) &&
      (after?.size ?? 0) <= MAX_FILE_BYTES,
  );
  const all =
    sources.length > 0 ? [...head.files.keys()].filter((path) => orm.migrations.test(path) && isOwn(path)) : [];
  if (all.length === 0) return [];
  const written = (await workspace.changes()).flatMap(({ path, after }) =>
    after && (orm.migrations.test(path) || /(^|\/)migrations?\/|\.sql$/i.test(path)) ? path : [],
  );
  const drifts = (await driftsIn(workspace, orm, sources)).filter(
    ({ added, altered, removed }) => added.length + altered.length + removed.length > 0,
  );
  const fresh = wordsIn((await textsOf(head, drifts.length > 0 ? written : [])).join(" "));
  const sections = new Map<string, Set<string>[]>();

  const findings: ScanFinding[] = [];
  for (const drift of drifts) {
    const migrations = migrationsFor(drift.path, orm, all, head);
    const unwritten = drift.added.filter((column) => !hasColumn(fresh, column));
    const [altered, removed] = written.length > 0 ? [[], []] : [drift.altered, drift.removed];
    if (migrations.length === 0 || unwritten.length + altered.length + removed.length === 0) continue;
    // An earlier change may have migrated ahead of the model.
    const parts =
      sections.get(migrations.join()) ??
      (await textsOf(head, migrations)).flatMap((text) => text.split(NEXT_TABLE)).map(wordsIn);
    sections.set(migrations.join(), parts);
    const table = plain(drift.model.table ?? drift.model.name);
    const own = parts.filter((words) => drift.model.isAbstract || words.has(table) || words.has(`${table}s`));
    // A table that a new migration renames brings its columns along.
    const isRenamed = drift.added.length === drift.model.columns.length && fresh.has(table);
    const added = unwritten.filter((column) => !isRenamed && !own.some((words) => hasColumn(words, column)));
    // A table that is older than the change and in no migration is kept up in some other way.
    const isManaged = own.length > 0 || drift.added.length === drift.model.columns.length;
    if (isManaged && added.length + altered.length + removed.length > 0)
      findings.push(findingOf({ ...drift, added, altered, removed }, orm));
  }
  return findings;
}

/** A model whose columns changed, in a project that keeps migrations, with none that says so. */
export const checkModels: QualityCheck = async ({ workspace }, files) =>
  (await Promise.all(ORMS.map((orm) => missingFor(workspace, orm, files)))).flat();
