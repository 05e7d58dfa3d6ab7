import { messageOf } from "../../../contracts/common/errors.ts";
import type { FileNote } from "../../../contracts/review/findings.ts";
import type { Tree } from "../../../git/tree.ts";
import { withPlainLineEnds } from "../../../languages/packages/inventory.ts";
import { isForDevelopment, isTerraform } from "./paths.ts";
import type { Value } from "./value.ts";
import { readYaml } from "./yaml.ts";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const BATCH = 100;

/** The base or the head: its files, and what could not be read of them. */
export class Side {
  readonly tree: Tree;
  readonly unchecked: FileNote[] = [];
  readonly limited: FileNote[] = [];
  readonly #texts = new Map<string, string>();
  readonly #values = new Map<string, Value>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  limit(path: string, reason: string): void {
    if (this.limited.at(-1)?.path !== path) this.limited.push({ path, reason });
  }

  fail(path: string, cause: string): void {
    const note = { path, reason: `the infrastructure rules cannot read it: ${cause}` };
    (isForDevelopment(path) ? this.limited : this.unchecked).push(note);
  }

  async attempt<Result>(path: string, read: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      this.fail(path, messageOf(error));
      return undefined;
    }
  }

  #fits(path: string): boolean {
    if ((this.tree.files.get(path)?.size ?? 0) <= MAX_FILE_BYTES) return true;
    // YAML or JSON of that size is data or a generated bundle.
    if (isTerraform(path)) this.fail(path, "it is larger than 4 MiB");
    else if (/\.ya?ml$/i.test(path)) this.limit(path, "larger than 4 MiB: not read by the infrastructure rules");
    return false;
  }

  /** Keeps only a few in memory, since an audit passes every JSON file. The caller may read others meanwhile. */
  async *eachText(wanted: string[]): AsyncGenerator<[path: string, text: string]> {
    const paths = wanted.filter((path) => this.#fits(path));
    for (let at = 0; at < paths.length; at += BATCH) {
      const batch: [string, string][] = [];
      for await (const [{ path }, text] of this.tree.texts(paths.slice(at, at + BATCH))) {
        batch.push([path, withPlainLineEnds(text)]);
      }
      yield* batch;
    }
  }

  /** For files that are asked for again and again. */
  async texts(paths: string[]): Promise<[path: string, text: string][]> {
    const unread = paths.filter((path) => !this.#texts.has(path));
    for await (const [path, text] of this.eachText(unread)) this.#texts.set(path, text);
    return paths.flatMap((path): [string, string][] =>
      this.#texts.has(path) ? [[path, this.#texts.get(path) ?? ""]] : [],
    );
  }

  async chartValues(file: string): Promise<Value> {
    const [[, text = ""] = []] = await this.texts([file]);
    const values = this.#values.get(file) ?? readYaml(text, { file, line: 1 }).value;
    this.#values.set(file, values);
    return values;
  }
}
