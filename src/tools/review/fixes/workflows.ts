import { isMap, isScalar, type Pair, parseDocument, type Scalar, visit, type YAMLMap } from "yaml";
import { type Edit, type Fixer, inserting, lineStart, nextLine, type Site, shown } from "./fix.ts";

const EXPRESSION = /\$\{\{([^{}\n]{1,300})\}\}/g;
/** The script hands text to another interpreter, or to later steps, where a variable would not be the end of it. */
const PASSES_ON = /<<|\beval\b|\bssh\b|\s-[ce]\s{1,9}["']|GITHUB_ENV|`/;
const OTHER_SHELL = /\bwindows\b|\bshell:[ \t]{0,9}(?![ \t]|["']?(ba)?sh\b)/i;

interface Step {
  map: YAMLMap;
  script: Scalar;
  isShell: boolean;
}

function stepAt(text: string, offset: number): Step | undefined {
  let found: Step | undefined;
  visit(parseDocument(text), {
    Map(_, map) {
      const isScript = String(map.get("uses")).startsWith("actions/github-script@");
      const script = isScript ? map.getIn(["with", "script"], true) : map.get("run", true);
      const [start = 0, end = 0] = (isScalar(script) && script.range) || [];
      if (isScalar(script) && start <= offset && offset < end && !map.flow) found = { map, script, isShell: !isScript };
    },
  });
  return found;
}

/** The quote that is open at the end of a shell script. `$(` begins anew. */
function openQuote(script: string): string {
  const open: string[] = [];
  for (const [token] of script
    .replace(EXPRESSION, "")
    .replace(/^[ \t]{0,200}#.*/gm, "")
    .matchAll(/\\[\s\S]|\$\(|["')]/g)) {
    const last = open.at(-1);
    if (token === last || (token === ")" && last === "$(")) open.pop();
    else if (last !== "'" && (token === "$(" || (last !== '"' && /^["']$/.test(token)))) open.push(token);
  }
  return open.at(-1) ?? "";
}

/** What reads the variable in an expression's place. */
function reading(
  { text }: Site,
  { script, isShell }: Step,
  start: number,
  end: number,
  name: string,
): Edit | undefined {
  const [before, after] = [text[start - 1] ?? "", text[end]];
  const isWhole = before === after && /["'`]/.test(before);
  if (!isShell) return isWhole ? { start: start - 1, end: end + 1, text: `process.env.${name}` } : undefined;
  const quote = openQuote(text.slice(script.range?.[0], start));
  if (quote === '"') return { start, end, text: `\${${name}}` };
  if (quote !== "'") return { start, end, text: `"$${name}"` };
  return isWhole ? { start: start - 1, end: end + 1, text: `"$${name}"` } : { start, end, text: `'"$${name}"'` };
}

function declaring(text: string, { map }: Step, line: string): Edit | undefined {
  const startOf = (pair: Pair | undefined): number => (isScalar(pair?.key) ? (pair.key.range?.[0] ?? 0) : 0);
  const indentOf = (pair: Pair | undefined): string => " ".repeat(startOf(pair) - lineStart(text, startOf(pair)));
  const env = map.get("env", true);
  if (env)
    return isMap(env) && !env.flow && !env.anchor
      ? inserting(startOf(env.items[0]), `${line}\n${indentOf(env.items[0])}`)
      : undefined;
  const own = map.items.find(({ key }) => isScalar(key) && (key.value === "run" || key.value === "with"));
  return inserting(startOf(own), `env:\n${indentOf(own)}  ${line}\n${indentOf(own)}`);
}

/** Moves an expression out of a step's script, into its `env`. */
export const fixWorkflow: Fixer = (site) => {
  const { text, start, finding } = site;
  const all = [...text.slice(start, nextLine(text, start)).matchAll(EXPRESSION)];
  const source = finding.title.split(" ").at(-1) ?? "";
  const [match, other] = all.length > 1 ? all.filter(([whole]) => whole.includes(source)) : all;
  const step = match && (!other || other[0] === match[0]) && stepAt(text, start + match.index);
  if (!step || !/^(BLOCK_LITERAL|PLAIN)$/.test(step.script.type ?? "") || /: | #/.test(match[0])) return undefined;
  const [from = 0, to = 0] = step.script.range ?? [];
  const script = text.slice(from, to);
  if (step.isShell && (PASSES_ON.test(script) || OTHER_SHELL.test(text))) return undefined;

  const words = (match[1]?.match(/\b(?:github|inputs|steps|needs|env)\.[\w.-]+/)?.[0] ?? "value").split(".");
  let name =
    words
      .filter((word) => !/^(github|event|outputs)$/.test(word))
      .slice(-2)
      .join("_")
      .replaceAll("-", "_")
      .toUpperCase() || "EVENT";
  while (text.includes(name)) name += "_VALUE";
  const places = [...script.matchAll(EXPRESSION)].filter(([, inner]) => inner?.trim() === match[1]?.trim());
  const edits = [
    ...places.map(({ 0: whole, index }) => reading(site, step, from + index, from + index + whole.length, name)),
    declaring(text, step, `${name}: ${match[0]}`),
  ];
  // A plain scalar cannot begin with a quote, and a command that is all input stays one.
  if (places[0]?.index === 0 || !edits.every((edit) => edit !== undefined)) return undefined;
  const read = step.isShell ? `"$${name}"` : `process.env.${name}`;
  return { advice: `Put ${shown(match[0])} in the step's env as ${name}, and read \`${read}\` in the script.`, edits };
};
