// Fails when an import points up or across the layers of docs/architecture.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

const LAYERS = [
  ["api"],
  ["cli"],
  ["gateway"],
  ["campaigns", "registry"],
  ["db"],
  ["graph"],
  ["reporters", "models"],
  ["tools"],
  ["config"],
  ["contracts"],
];
const CLIENTS = ["dashboard", "action"];
const IMPORT = /\b(?:from|import)\s*\(?\s*"(\.[^"]+)"/g;

const root = resolve(process.argv[2] ?? ".");
const rank = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function layerOf(path) {
  const [top, folder] = relative(root, path).split(sep);
  return top === "src" ? folder : top;
}

function objection(from, to) {
  if (from === to) return undefined;
  if (CLIENTS.includes(from)) return to === "contracts" ? undefined : `${from}/ may import only contracts/`;
  if (rank(from) < 0) return `${from} is in no layer`;
  return rank(to) > rank(from) ? undefined : `${from}/ may import only the layers below it, not ${to}/`;
}

const sources = ["src", ...CLIENTS]
  .map((folder) => join(root, folder))
  .filter(existsSync)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /\.(tsx?|[cm]?js)$/.test(path) && !path.includes("node_modules", root.length));

for (const path of sources) {
  const code = readFileSync(path, "utf8");
  for (const [, specifier] of code.matchAll(IMPORT)) {
    const problem = objection(layerOf(path), layerOf(resolve(dirname(path), specifier)));
    if (!problem) continue;
    console.error(`${relative(root, path)} imports ${specifier}: ${problem}`);
    process.exitCode = 1;
  }
}
