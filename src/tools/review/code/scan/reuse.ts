import { partDigest } from "../../../../analysis/engine/digests.ts";
import type { Program } from "../../../../analysis/ir.ts";
import type { Tree } from "../../../../git/tree.ts";
import { type AnalysisContext, analyseFiles } from "../../../../languages/syntax/each-file.ts";
import { blobIn, type FileRecord } from "./records.ts";

/** An edited function, and what it must still return for a record that only used its result to hold. */
export type Proviso = [path: string, id: string, result: string];

/** Compares the code that records were made from with a tree's. */
export class CodeCheck {
  private readonly programs = new Map<string, Program | undefined>();
  private readonly verdicts = new WeakMap<FileRecord, Proviso[] | false>();
  private readonly edited = new WeakMap<FileRecord, string[]>();

  constructor(
    private readonly context: AnalysisContext,
    private readonly tree: Tree,
  ) {}

  private editedIn(record: FileRecord): string[] {
    const paths =
      this.edited.get(record) ??
      Object.keys(record.blobs).filter((path) => record.blobs[path] !== blobIn(this.tree, path));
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

  private compare(record: FileRecord): Proviso[] | false {
    const provisos: Proviso[] = [];
    for (const path of this.editedIn(record)) {
      for (const [part, digest, result] of record.read[path] ?? []) {
        if (partDigest(this.programs.get(path), part) === digest) continue;
        if (!result) return false;
        provisos.push([path, `${path}#${part}`, result]);
      }
    }
    return provisos;
  }

  /** False if the record ran code that has changed. */
  provisosOf(record: FileRecord): Proviso[] | false {
    const verdict = this.verdicts.get(record) ?? this.compare(record);
    this.verdicts.set(record, verdict);
    return verdict;
  }
}
