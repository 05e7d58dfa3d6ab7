// An analyser may have run in a subfolder, above the repository or on another machine. Its paths then differ from the
// repository's in how they start, and all in the same way.
import { normalize } from "node:path/posix";
import { unescape as percentDecoded } from "node:querystring";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import type { SarifLocation, SarifRun } from "./log.ts";

/** The file that a path names; or, where that cannot be told, those that it may name. */
export interface Placement {
  file?: string;
  candidates: string[];
}

/** One way to read a path: with `dropped` taken from its start, and `added` put there. */
interface Reading {
  file: string;
  dropped: string;
  added: string;
}

const MAX_BASES = 10;
const MAX_DEPTH = 64;
/** A name as common as `index.ts`, with no folder to tell its bearers apart, is not tried on each. */
const MAX_CANDIDATES = 200;
const ABSOLUTE = /^(\/|\w+:)/;
const INSTALLED = /(^|\/)(node_modules|site-packages|dist-packages)\//;

export function writtenPath(run: SarifRun, location: SarifLocation | undefined): string {
  const artifact = location?.physicalLocation?.artifactLocation;
  let { uri: path = "", uriBaseId = "" } = { ...run.artifacts?.[artifact?.index ?? -1]?.location, ...artifact };
  for (let depth = 0; path && !ABSOLUTE.test(path) && depth < MAX_BASES; depth++) {
    const base = run.originalUriBaseIds?.[uriBaseId];
    if (base?.uri) path = `${base.uri.replace(/[/\\]$/, "")}/${path}`;
    uriBaseId = base?.uriBaseId ?? "";
  }
  return path.replaceAll("\\", "/");
}

/** The longest first. */
function endingsOf(path: string): string[] {
  const names = path.split("/").slice(-MAX_DEPTH);
  return names.map((_, index) => names.slice(index).join("/"));
}

const filesByEnding = oncePer((tree: Tree): Map<string, string[]> => {
  const index = new Map<string, string[]>();
  for (const file of tree.files.keys()) {
    for (const ending of endingsOf(file)) index.get(ending)?.push(file) ?? index.set(ending, [file]);
  }
  return index;
});

function readingsOf(written: string, tree: Tree): Reading[] {
  for (const path of new Set([percentDecoded(written), written].map(normalize))) {
    const endings = endingsOf(path);
    const reading = (file: string, ending: string): Reading => ({
      file,
      dropped: path.slice(0, -ending.length),
      added: file.slice(0, -ending.length),
    });
    const longest = endings.find((ending) => filesByEnding(tree).has(ending));
    if (longest === undefined) continue;
    const below =
      filesByEnding(tree)
        .get(longest)
        ?.filter((file) => file !== longest) ?? [];
    return [
      ...endings.filter((ending) => tree.files.has(ending)).map((ending) => reading(ending, ending)),
      ...below.map((file) => reading(file, longest)),
    ].filter(({ dropped }) => !INSTALLED.test(dropped));
  }
  return [];
}

const shiftOf = ({ dropped, added }: Reading): string => `${dropped}\0${added}`;
const isExact = ({ dropped, added }: Reading): boolean => !dropped && !added;
const isRelative = ({ dropped }: Reading): boolean => !ABSOLUTE.test(dropped) && !dropped.startsWith("../");

/** Places each path of one run. Of its readings, the one that also fits most of the other paths wins. */
export function placePaths(written: Iterable<string>, tree: Tree): Map<string, Placement> {
  const all = new Map([...new Set(written)].map((path) => [path, readingsOf(path, tree)]));
  const lists = [...all.values()].filter((readings) => readings.length <= MAX_CANDIDATES);
  const support = new Map<string, number>();
  for (const shift of lists.flat().map(shiftOf)) support.set(shift, (support.get(shift) ?? 0) + 1);
  const supportOf = (reading: Reading): number => support.get(shiftOf(reading)) ?? 0;
  const most = (readings: Reading[]): number => readings.reduce((top, each) => Math.max(top, supportOf(each)), 0);
  const ranAtTop = lists.flat().some(isExact);
  const mostOneSided = most(lists.flat().filter(({ dropped, added }) => !dropped || !added));

  /** Where other paths show the way, `build/app.py` is a file outside git, and not the repository's `app.py`. */
  function isPlausible(reading: Reading): boolean {
    if (reading.dropped && reading.added) return supportOf(reading) > mostOneSided;
    return !(ranAtTop && reading.dropped && isRelative(reading));
  }
  function place(readings: Reading[]): Placement {
    const plausible = readings.filter(isPlausible);
    const top = most(plausible);
    const best = plausible.filter((reading) => supportOf(reading) === top);
    const sole = best.length === 1 ? best[0] : undefined;
    const chosen = best.find(({ added }) => !added) ?? sole;
    // That `dist/app.js` is `src/app.js` is only a guess.
    const isGuess = chosen?.dropped && chosen.added && isRelative(chosen);
    return { file: isGuess ? undefined : chosen?.file, candidates: best.map(({ file }) => file) };
  }
  return new Map([...all].map(([path, readings]) => [path, place(readings)]));
}
