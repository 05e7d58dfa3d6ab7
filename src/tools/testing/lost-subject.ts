import { lastSegment } from "../../analysis/ir.ts";
import type { FileChange } from "../../git/diff.ts";
import type { Tree } from "../../git/tree.ts";
import type { Definition } from "../../languages/language.ts";
import { outlinesOf } from "../../languages/outlines.ts";
import { isTestPath } from "../../languages/roles.ts";
import type { ToolContext } from "../change/workspace.ts";
import { withoutProse, wordsIn } from "./successors.ts";

const CONSTRUCTORS = ["constructor", "__init__"];

function capacityOf({ parameters }: Definition): number {
  const takesAny = parameters.some(({ name, optional }) => name === "rest_pattern" || (optional && name[0] === "*"));
  return takesAny ? Infinity : parameters.filter(({ name }) => !["self", "cls", "this"].includes(name)).length;
}

/** How many arguments each function, method and class in these files takes, by the name that a call uses. */
async function capacities(context: ToolContext, tree: Tree, paths: string[]): Promise<Map<string, number>> {
  const outlines = await outlinesOf(context, tree, paths);
  const found = new Map<string, number>();
  for await (const [{ path }, text] of tree.texts(outlines.keys())) {
    const [lines, definitions] = [text.split("\n"), outlines.get(path)?.definitions ?? []];
    const capacityOfClass = ({ name, start, bodyStart }: Definition): number => {
      const own = definitions.filter((each) => CONSTRUCTORS.some((word) => each.name === `${name}.${word}`));
      if (own.length > 0) return Math.max(...own.map(capacityOf));
      // A base class or a decorator may supply the constructor.
      return /\bextends\b|[(@]/.test(lines.slice(start - 1, bodyStart).join("\n")) ? Infinity : 0;
    };
    for (const definition of definitions) {
      const name = lastSegment(definition.name);
      const capacity = definition.kind === "class" ? capacityOfClass(definition) : capacityOf(definition);
      found.set(name, Math.max(capacity, found.get(name) ?? 0));
    }
  }
  return found;
}

/** The most arguments that `code` passes in a call of each name. */
function argumentCounts(code: string): Map<string, number> {
  const counts = new Map<string, number>();
  const open: { callee: string; count: number }[] = [];
  let previous = "";
  for (const [token] of code.matchAll(/"[^"\n]{0,500}"|'[^'\n]{0,500}'|`[^`]{0,500}`|<[\w ,.]{1,80}>|\w+|\S/g)) {
    // Type arguments stand between a name and its call.
    if (token.length > 1 && token[0] === "<") continue;
    const [call, closes] = [open.at(-1), ")]}".includes(token)];
    if (call && !closes && (call.count === 0 || previous === ",")) call.count++;
    if ("([{".includes(token)) open.push({ callee: token === "(" ? previous : "", count: 0 });
    else if (closes && open.pop() && call) counts.set(call.callee, Math.max(call.count, counts.get(call.callee) ?? 0));
    previous = token;
  }
  return counts;
}

/** Tells whether a test's source uses a function, method, class or parameter that the change takes out of the code. */
export async function lostSubjects(context: ToolContext, files: FileChange[]): Promise<(source: string) => boolean> {
  const { base, head } = context.workspace;
  const paths = (side: "before" | "after"): string[] =>
    files.flatMap((file) => file[side]?.path ?? []).filter((path) => !isTestPath(path));
  const [before, after] = await Promise.all([
    capacities(context, base, paths("before")),
    capacities(context, head, paths("after")),
  ]);
  return (source) => {
    const code = withoutProse(source);
    const passed = argumentCounts(code);
    return [...wordsIn(code)].some((name) => {
      const [took, takes] = [before.get(name), after.get(name)];
      return took !== undefined && (takes === undefined || Math.min(took, passed.get(name) ?? 0) > takes);
    });
  };
}
