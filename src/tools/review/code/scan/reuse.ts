import { partDigest } from "../../../../analysis/engine/digests.ts";
import type { Program } from "../../../../analysis/ir.ts";
import type { Tree } from "../../../../git/tree.ts";
import { type AnalysisContext, analyseFiles } from "../../../../languages/syntax/each-file.ts";
import { blobIn, type FileRecord, partsIn } from "./records.ts";

/** Compares the code that records were made from with a tree's. */
export class CodeCheck {
  private readonly programs = new Map<string, Program | undefined>();
  private readonly verdicts = new WeakMap<FileRecord, boolean>();
  private readonly edited = new WeakMap<FileRecord, string[]>();

  constructor(
    private readonly context: AnalysisContext,
    private readonly tree: Tree,
  ) {}

  private editedIn(record: FileRecord): string[] {
    const paths =
      this.edited.get(record) ?? record.read.flatMap(([path, blob]) => (blob === blobIn(this.tree, path) ? [] : path));
    this.edited.set(record, paths);
    return paths;
  }

  /** Reads the files that have changed since any of these records was made. */
  async prepare(records: FileRecord[]): Promise<void> {
    const paths = new Set(
      records.flatMap((record) => this.editedIn(record)).filter((path) => !this.programs.has(path)),
    );
    const results = await analyseFiles(this.context, this.tree, paths, "program");
    for (const path of paths) {
      const result = results.get(path);
      this.programs.set(path, result && "value" in result ? result.value : undefined);
    }
  }

  /** Whether all the code that a record ran or read is as it was. */
  holds(record: FileRecord): boolean {
    const isSame = (path: string): boolean =>
      partsIn(record, path).every(([part, digest]) => partDigest(this.programs.get(path), part) === digest);
    const verdict = this.verdicts.get(record) ?? this.editedIn(record).every(isSame);
    this.verdicts.set(record, verdict);
    return verdict;
  }
}
