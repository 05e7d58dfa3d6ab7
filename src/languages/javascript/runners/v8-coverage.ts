import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { roleOf } from "../../roles.ts";
import { addHit, readWritten } from "../../runners/reports.ts";
import type { LineHits, Request } from "../../runners/runner.ts";
import { SCRIPT_FILE } from "./shared.ts";

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

interface Script {
  url: string;
  functions: { ranges: Range[] }[];
}

const FOLDER = "v8";
const PLAIN_SCRIPT = /\.[cm]?js$/;
const CODE_LINE = /^([ \t]*)(?![ \t]|\/[/*]|\*|[\])};,]*\r?$)/;

export function v8CoverageVariables({ measure, scratch }: Request): Record<string, string> {
  return measure.some((path) => SCRIPT_FILE.test(path)) ? { NODE_V8_COVERAGE: join(scratch, FOLDER) } : {};
}

function addScript(lines: LineHits, path: string, text: string, ranges: Range[]): void {
  // Offsets count in the text that V8 saw. Where a loader compiled the file, they say nothing about its lines.
  if (ranges[0]?.endOffset !== text.length) return;
  const ran = new Uint8Array(text.length);
  for (const { startOffset, endOffset, count } of ranges) ran.fill(Math.min(count, 1), startOffset, endOffset);
  let offset = 0;
  for (const [index, line] of text.split("\n").entries()) {
    const indent = CODE_LINE.exec(line)?.[1];
    if (indent !== undefined) addHit(lines, path, index + 1, ran[offset + indent.length] === 1);
    offset += line.length + 1;
  }
}

const isBuilt = ({ files }: Request["tree"], path: string): boolean => !files.has(path) || roleOf(path) === "generated";

export async function v8Lines({ measure, root, scratch, tree }: Request): Promise<LineHits> {
  const lines: LineHits = new Map();
  const sources = new Map<string, [string, string]>();
  for await (const [{ path }, text] of tree.texts(measure))
    sources.set(pathToFileURL(join(root, path)).href, [path, text]);
  const loaded = new Set<string>();
  for (const name of await readdir(join(scratch, FOLDER)).catch(() => [])) {
    const json = await readWritten(scratch, join(FOLDER, name));
    // A process that a test killed leaves half a file.
    const scripts: Script[] = json?.trimEnd().endsWith("}") ? JSON.parse(json).result : [];
    for (const script of scripts) {
      const [url = ""] = script.url.split("?");
      const source = sources.get(url);
      loaded.add(url);
      if (source)
        addScript(
          lines,
          ...source,
          script.functions.flatMap(({ ranges }) => ranges),
        );
    }
  }
  // A file that no process loaded did not run, unless the tests load a build, which may hold its code.
  const top = `${pathToFileURL(root).href}/`;
  const own = [...loaded].filter((url) => url.startsWith(top) && !/\/node_modules\/|\/\[eval\d*\]$/.test(url));
  if (own.length === 0 || own.some((url) => isBuilt(tree, relative(root, fileURLToPath(url))))) return lines;
  for (const [url, [path, text]] of sources) {
    if (loaded.has(url) || !PLAIN_SCRIPT.test(path)) continue;
    addScript(lines, path, text, [{ startOffset: 0, endOffset: text.length, count: 0 }]);
  }
  return lines;
}
