import { folderOf, inFolder } from "../../../git/folders.ts";
import type { Tree } from "../../../git/tree.ts";
import { resolverOf } from "../../../languages/index.ts";
import { grammarOf } from "../../../languages/names.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Load } from "./implicit-loads.ts";

const SETTINGS = /\.(ya?ml|json[c5]?|toml|ini|cfg|conf|properties|xml)$/i;
/** These name source files for tools, and not for the program. */
const FOR_TOOLS = /(^|\/)(\.|node_modules\/|[jt]sconfig|(jsr|deno)\.json)/;
/** Settings are short. A larger file holds records. */
const MAX_BYTES = 256 * 1024;
const MAX_NAME_LENGTH = 200;

/** The modules that each settings file names, as `shop.tax:rate`, `jobs/tax.py` or `src/tax.handler`. They are guesses. */
export async function loadsInData(tree: Tree): Promise<Load[]> {
  const resolve = await resolverOf(tree);
  const paths = [...tree.files.values()]
    .filter(({ path, size }) => size <= MAX_BYTES && SETTINGS.test(path) && !FOR_TOOLS.test(path))
    .flatMap(({ path }) => (["docs", "lockfile", "manifest"].includes(roleOf(path)) ? [] : path));
  const parts = new Set([...tree.files.keys()].filter(grammarOf).flatMap((path) => path.split(/[./]/)));

  const modulesOf = (folder: string, word: string): string[] => {
    const from = (file: string, specifier: string): string[] =>
      resolve(inFolder(folder, file), { specifier, names: [] });
    const pieces = word.split(/[.:]/);
    // The end of a name can be an attribute or an export.
    const starts = pieces.map((_, last) => pieces.slice(0, last + 1).join(".")).filter((start) => /\w$/.test(start));
    return starts.flatMap((start) => [
      ...(tree.files.has(inFolder(folder, start)) ? [inFolder(folder, start)] : []),
      ...(start.includes("/") ? from("settings.js", `./${start}`) : from("settings.py", start)),
    ]);
  };

  const loads: Load[] = [];
  for await (const [{ path }, text] of tree.texts(paths)) {
    const names = [...new Set(text.split(/[^\w./:-]+/).filter((word) => /[./:]/.test(word)))].filter((word) => {
      const [first = "", ...rest] = word.split(/[./:]/).filter(Boolean);
      return word.length <= MAX_NAME_LENGTH && parts.has(first) && (rest.length > 0 || word.startsWith("./"));
    });
    const used = names.flatMap((word) => [...new Set([folderOf(path), ""])].flatMap((from) => modulesOf(from, word)));
    for (const module of new Set(used.filter(grammarOf))) loads.push([path, module]);
  }
  return loads;
}
