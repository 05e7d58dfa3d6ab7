import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SCRIPT_FILE } from "./javascript.ts";
import { addHit, readWritten } from "./reports.ts";
import type { LineHits, Request } from "./runner.ts";

interface Script {
  url: string;
  functions: { ranges: { startOffset: number; endOffset: number; count: number }[] }[];
}

const FOLDER = "v8";
const CODE_LINE = /^([ \t]*)(?![ \t]|\/[/*]|\*|[\])};,]*\r?$)/;

export function v8CoverageVariables({ measure, scratch }: Request): Record<string, string> {
  return measure.some((path) => SCRIPT_FILE.test(path)) ? { NODE_V8_COVERAGE: join(scratch, FOLDER) } : {};
}

function addScript(lines: LineHits, path: string, text: string, script: Script): void {
  const ranges = script.functions.flatMap((entry) => entry.ranges);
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

export async function v8Lines({ measure, root, scratch, tree }: Request): Promise<LineHits> {
  const lines: LineHits = new Map();
  const sources = new Map<string, [string, string]>();
  for await (const [{ path }, text] of tree.texts(measure))
    sources.set(pathToFileURL(join(root, path)).href, [path, text]);
  for (const name of await readdir(join(scratch, FOLDER)).catch(() => [])) {
    const json = await readWritten(scratch, join(FOLDER, name));
    // A process that a test killed leaves half a file.
    const scripts: Script[] = json?.trimEnd().endsWith("}") ? JSON.parse(json).result : [];
    for (const script of scripts) {
      const source = sources.get(script.url);
      if (source) addScript(lines, ...source, script);
    }
  }
  return lines;
}
