// Finds a project's regular expressions: literals, those that are built, and the `pattern` of a schema.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "rolldown";
import { parseAst } from "rolldown/parseAst";

const EXEMPTION = /^\s*\/\/ Bounded: \S/;
const CONSTRUCTION = /\bnew RegExp\(/g;

const lineAt = (code, offset) => code.slice(0, offset).split("\n").length;

/** A part that is only known while the program runs stands as "1", which fits a count and a word alike. */
function textOf(node) {
  if (node?.type === "TemplateLiteral") return node.quasis.map(({ value }) => value.cooked).join("1");
  return typeof node?.value === "string" ? node.value : undefined;
}

function patternOf(node) {
  if (node.regex) return { source: node.regex.pattern, flags: node.regex.flags };
  if (node.callee?.name === "RegExp") {
    return { source: textOf(node.arguments[0]), flags: textOf(node.arguments[1]) ?? "", built: true };
  }
  if (node.callee?.object?.name !== "Type") return undefined;
  const pattern = node.arguments[0]?.properties?.find(({ key }) => key?.name === "pattern");
  return pattern && { source: textOf(pattern.value), flags: "u" };
}

function writtenIn(path) {
  const code = readFileSync(path, "utf8");
  const lines = code.split("\n");
  const found = [];
  const walk = (node, above) => {
    if (!node || typeof node !== "object") return;
    const ancestors = node.type ? [...above, node] : above;
    const pattern = node.type && patternOf(node);
    if (pattern) {
      const exempt = ancestors.slice(1).some(({ start }) => EXEMPTION.test(lines[lineAt(code, start) - 2] ?? ""));
      found.push({ ...pattern, path, line: lineAt(code, node.start), exempt });
    }
    for (const child of Object.values(node)) walk(child, ancestors);
  };
  walk(parseAst(code, { lang: path.endsWith("x") ? "tsx" : "ts" }, path), []);
  return found;
}

/** Loads the modules that build patterns, and notes what each `new RegExp` is given meanwhile. */
async function builtOnLoad(paths) {
  const built = [];
  globalThis.notePattern = (path, line, ...args) => {
    const pattern = new RegExp(...args);
    built.push({ path, line, source: pattern.source, flags: pattern.flags });
    return pattern;
  };
  const noting = (code, path) =>
    paths.includes(path)
      ? code.replace(CONSTRUCTION, (_, offset) => `notePattern(${JSON.stringify(path)}, ${lineAt(code, offset)}, `)
      : undefined;
  // Two folders deep, as config/package.ts expects to be.
  const modules = fileURLToPath(new URL("../../node_modules", import.meta.url));
  const dir = mkdtempSync(join(modules, ".patterns-"));
  try {
    const { output } = await build({
      input: paths,
      platform: "node",
      external: /^[\w@]/,
      treeshake: false,
      plugins: [{ name: "note-patterns", transform: noting }],
      output: { dir, entryFileNames: "[name]-[hash].mjs", chunkFileNames: "[hash].mjs" },
      logLevel: "silent",
    });
    for (const { isEntry, fileName } of output) if (isEntry) await import(pathToFileURL(join(dir, fileName)).href);
  } finally {
    rmSync(dir, { recursive: true });
  }
  return built;
}

export async function patternsIn(folders) {
  const written = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(tsx?|[cm]?js)$/.test(path) && !/(^|\/)(node_modules|dist)\//.test(relative(".", path)))
    .flatMap(writtenIn);
  const builders = [...new Set(written.filter(({ built }) => built).map(({ path }) => path))];
  const loaded = builders.length > 0 ? await builtOnLoad(builders) : [];
  return written.flatMap((pattern) => {
    const seen = loaded.filter(({ path, line }) => pattern.built && path === pattern.path && line === pattern.line);
    if (seen.length > 0) return seen.map((each) => ({ ...pattern, ...each }));
    // What is neither written out nor built on loading is a user's own pattern.
    return pattern.source === undefined ? [] : pattern;
  });
}
