import { fsyncSync, writeSync } from "node:fs";
import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

// PGlite syncs nothing, for three reasons: it starts PostgreSQL with -F, its fdatasync is empty, and its fsync calls an
// operation that its file system lacks.

const START = [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"];

interface Emscripten {
  NODEFS: {
    /** Turns Node's errors into the C library's. */
    tryFSOperation(operation: () => void): void;
    stream_ops: { fsync?(stream: { nfd: number }): number };
  };
}

function addSync(module: unknown): void {
  const { NODEFS } = module as Emscripten;
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    NODEFS.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
}

class SyncedFolder extends NodeFS {
  panic = "it was aborted";

  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    // PostgreSQL aborts when it cannot write or sync its log, so as to recover from what is really on the disk.
    // PGlite would swallow that, and go on answering.
    const onAbort = (): never => {
      writeSync(2, `The database in ${this.rootDir} has stopped: ${this.panic}. Check its disk, and start again.\n`);
      process.exit(2);
    };
    return { emscriptenOpts: { ...emscriptenOpts, onAbort, preRun: [...(emscriptenOpts.preRun ?? []), addSync] } };
  }
}

/** A PGlite whose commits are on the disk before they are answered, as a server's are. */
export function openSynced(folder: string, extensions: PGliteOptions["extensions"]): Promise<PGlite> {
  const fs = new SyncedFolder(folder);
  const onStderr = (line: string): boolean => {
    fs.panic = /PANIC: +(.+)/.exec(line)?.[1] ?? fs.panic;
    return false;
  };
  return PGlite.create({ fs, startParams: START, extensions, onStderr });
}
