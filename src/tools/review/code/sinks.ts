import type { Hit } from "../../../analysis/engine/hits.ts";
import { patternOf } from "../../../analysis/engine/slow-patterns.ts";
import { append } from "../../../git/folders.ts";
import { byConcern } from "./inflows.ts";
import { unexplained } from "./slow-patterns.ts";

const asksOnly = ({ name, rule }: Hit): boolean => rule.weakness === "file-lookup" || /\.(exists|isfile)$/.test(name);
const placeOf = ({ file, line }: Pick<Hit, "file" | "line">): string => `${file}:${line}`;
const entryOf = ({ input }: Hit): string => `${input?.steps[0]?.file}:${input?.steps[0]?.line}`;

const MAX_OPENINGS = 20;

/** Adds a lookup to the flow of the call that goes on to open the file, before that flow's later steps. */
function showLookup(opening: Hit, { file, line, spelled }: Hit): void {
  const { input } = opening;
  if (!input || opening.file !== file || opening.line <= line || input.steps.map(placeOf).includes(`${file}:${line}`))
    return;
  const at = input.steps.findLastIndex((step, index) => index === 0 || step.file !== file || step.line < line) + 1;
  opening.input = { ...input, steps: input.steps.toSpliced(at, 0, { file, line, note: `is looked up by ${spelled}` }) };
}

/** The flows of each sink, the one to show first. A flow that is not traced counts only where none is. */
export function flowsBySink(hits: Hit[], introduced: Set<Hit>): Hit[][] {
  const sinks = new Map<string, Hit[]>();
  const opened = new Map<string, Hit[]>();
  for (const hit of hits)
    if (hit.rule.weakness === "path-traversal" && !asksOnly(hit)) append(opened, entryOf(hit), hit);
  const onFlows = new Set(
    hits.flatMap(({ rule, input }) => (rule.weakness === "xss" && input?.steps.map(placeOf)) || []),
  );
  for (const hit of hits) {
    // Markup that is built on a traced flow is part of that finding.
    if (hit.isUntraced && hit.rule.weakness === "xss" && onFlows.has(placeOf(hit))) continue;
    // Asking whether a file exists before opening it is one fault, not two.
    const openings = asksOnly(hit) ? opened.get(entryOf(hit)) : undefined;
    for (const opening of openings?.slice(0, MAX_OPENINGS) ?? []) showLookup(opening, hit);
    // To look up what its caller names is often a package's purpose.
    if (hit.explained || openings || (hit.rule.weakness === "file-lookup" && hit.input?.kind === "library")) continue;
    // A weak generator or hash is mended where it is called, however many places keep its result.
    const { file, line } = hit.rule.weakness.startsWith("weak-")
      ? (hit.input?.steps[0] ?? hit)
      : (patternOf(hit.rule) ?? hit);
    append(sinks, [hit.rule.ban?.id ?? hit.rule.weakness, file, line].join("\0"), hit);
  }
  return [...sinks.values()].flatMap((flows) => {
    const shown = flows.some(({ input }) => input) ? flows.filter(({ input }) => input) : unexplained(flows);
    return shown.length > 0 ? [shown.sort(byConcern(introduced))] : [];
  });
}
