import { GitError, nameOf } from "./command.ts";
import type { ObjectReader } from "./objects.ts";

export const SYMLINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";
const FOLDER_MODE = "40000";

export interface TreeEntry {
  path: string;
  mode: string;
  blob: string;
  size: number;
}

/** An entry of one folder. Its name is in Latin-1, a character for each byte. */
interface Row extends Omit<TreeEntry, "path"> {
  name: string;
  rows?: Row[];
}

type Folders = Map<string, Promise<Row[]>>;

/** The folders of the tree that was read last. The next one is usually its parent or child, and shares nearly all. */
const lastRead = new WeakMap<ObjectReader, Folders>();

/** As git reads a mode: old repositories hold such as 100664. */
function canonical(written: string): string {
  const mode = Number.parseInt(written, 8);
  const type = (mode & 0o170000).toString(8);
  if (type === "100000") return mode & 0o100 ? "100755" : "100644";
  return type === FOLDER_MODE || type === SYMLINK_MODE ? type : SUBMODULE_MODE;
}

function rowsIn(bytes: Buffer, id: string): Row[] {
  const rows: Row[] = [];
  for (let at = 0; at < bytes.length; ) {
    const [space, nul] = [bytes.indexOf(32, at), bytes.indexOf(0, at)];
    const end = nul + 1 + id.length / 2;
    if (space <= at || nul <= space + 1 || end > bytes.length) throw new GitError(`the tree ${id} is malformed`, 128);
    const [mode, name] = [canonical(bytes.toString("latin1", at, space)), bytes.toString("latin1", space + 1, nul)];
    rows.push({ name, mode, blob: bytes.toString("hex", nul + 1, end), size: 0 });
    at = end;
  }
  return rows;
}

function* entriesIn(rows: Row[], folder: string): Generator<TreeEntry> {
  for (const { name, rows: inner, mode, blob, size } of rows) {
    if (inner) yield* entriesIn(inner, `${folder}${name}/`);
    else yield { path: nameOf(folder + name), mode, blob, size };
  }
}

/** What `git ls-tree -r -l` lists. */
export async function listTree(objects: ObjectReader, commit: string): Promise<Iterable<TreeEntry>> {
  const [known, folders]: [Folders | undefined, Folders] = [lastRead.get(objects), new Map()];
  lastRead.set(objects, folders);

  async function read(name: string): Promise<Row[]> {
    const { id, type, bytes } = await objects.contents(name);
    if (type !== "tree") throw new GitError(`not a tree object: ${name}`, 128);
    const rows = rowsIn(bytes, id);
    const blobs = rows.filter(({ mode }) => mode !== FOLDER_MODE && mode !== SUBMODULE_MODE);
    await Promise.all(blobs.map(async (row) => Object.assign(row, { size: (await objects.info(row.blob)).size })));
    return rows;
  }
  async function folder(name: string): Promise<Row[]> {
    const reading = folders.get(name) ?? known?.get(name) ?? read(name);
    folders.set(name, reading);
    const rows = await reading;
    const inner = rows.filter(({ mode }) => mode === FOLDER_MODE);
    await Promise.all(inner.map(async (row) => Object.assign(row, { rows: await folder(row.blob) })));
    return rows;
  }

  try {
    // Peeled first, since a name that is not an id may stand for another tree next time.
    return entriesIn(await folder((await objects.info(`${commit}^{tree}`)).id), "");
  } catch (error) {
    lastRead.delete(objects);
    throw error;
  }
}
