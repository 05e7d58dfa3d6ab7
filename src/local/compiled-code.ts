// Node parses and compiles a program's source at every start, which is a quarter of a small check. Its own cache for
// that needs Node 22, so the binary's `check` and `audit` are also bundled as scripts, whose bytecode V8 can hand out.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const CHECKSUM_BYTES = 4;

export interface Scripts<Exports> {
  exports: Exports;
  /** Keeps the bytecode of the scripts that had none. Call it last: it covers the functions that have run by then. */
  keep(): void;
}

/**
 * Bytecode runs with Sentinel's rights, so it lies beside its source, and never in a cache folder that CI restores or
 * that others can write to. Where the package is read-only, there is none.
 */
const bytecodeFile = (file: string): string => `${file}.${process.version}-${process.arch}.bytecode`;

/** V8 compares only the length of the source, and crashes on damaged bytecode. */
const checksum = (source: Buffer, bytecode: Buffer): number => crc32(bytecode, crc32(source));

function readBytecode(file: string, source: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(bytecodeFile(file));
    const bytecode = kept.subarray(CHECKSUM_BYTES);
    return kept.readUInt32LE() === checksum(source, bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function writeBytecode(file: string, source: Buffer, script: Script): void {
  try {
    accessSync(dirname(file), constants.W_OK);
    const [bytecode, header] = [script.createCachedData(), Buffer.alloc(CHECKSUM_BYTES)];
    header.writeUInt32LE(checksum(source, bytecode));
    const draft = `${bytecodeFile(file)}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([header, bytecode]));
    renameSync(draft, bytecodeFile(file));
  } catch {
    // The next start compiles it again.
  }
}

/** Loads the CommonJS file `entry`, and those of its folder as they are required. */
export function loadScripts<Exports>(entry: string): Scripts<Exports> {
  const [folder, requirePackage] = [dirname(entry), createRequire(entry)];
  const modules = new Map<string, { exports: unknown }>();
  const unkept: Parameters<typeof writeBytecode>[] = [];
  const require = (name: string): unknown => (name.startsWith("./") ? load(join(folder, name)) : requirePackage(name));

  function load(file: string): unknown {
    const known = modules.get(file);
    if (known) return known.exports;
    const [module, source] = [{ exports: {} }, readFileSync(file)];
    modules.set(file, module);
    const cachedData = readBytecode(file, source);
    const script = new Script(`(function (exports, require, module, __filename) {${source}\n})`, {
      filename: file,
      cachedData,
    });
    if (!cachedData || script.cachedDataRejected) unkept.push([file, source, script]);
    script.runInThisContext()(module.exports, require, module, file);
    return module.exports;
  }

  return {
    exports: load(entry) as Exports,
    keep() {
      for (const compiled of unkept.splice(0)) writeBytecode(...compiled);
    },
  };
}
