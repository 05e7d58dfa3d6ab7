import { lastSegment } from "../../../../analysis/ir.ts";
import { defensiveness, nameSigns } from "../evidence/names.ts";
import { isAmong, sinkSigns, subjectsOf } from "../evidence/uses.ts";
import { bodySigns } from "../evidence/weigh.ts";
import { entriesOf, type Signs, strongest } from "../kinds.ts";
import type { Pair } from "../reading/pairs.ts";
import { anyWord, pathOf, spelled, wordsOf } from "../reading/spelling.ts";
import { doingsOf, type Step } from "../reading/steps.ts";
import { definitionOf } from "../reading/units.ts";
import { type Loss, type Sides, shown } from "./loss.ts";
import { MAX_HELPER_STEPS } from "./remnants.ts";

const GUARDED = anyWord("safe secure guarded protected restricted ssrf hardened sandboxed");
const MAX_COMPARED = 20;

const receiverOf = ({ node }: Step): string =>
  (node.kind === "call" && node.callee.kind === "member" && pathOf(node.callee.object)) || "";

/** Whether the callee, the client that it is a method of, or what made that client is called safe. */
function isCalledSafe(step: Step): boolean {
  const made = definitionOf(step.unit, receiverOf(step), step.line)?.value;
  return GUARDED.test(wordsOf(`${step.name} ${made?.kind === "call" ? spelled(made.callee) : ""}`));
}

const argumentsOf = (step: Step): string[] =>
  step.node.kind === "call" ? step.node.args.flatMap((node) => subjectsOf({ ...step, node })) : [];

function harmsOf(step: Step, { head }: Sides): Signs {
  const positions = step.form === "call" ? ["0", "1"] : [undefined];
  return strongest(positions.map((position) => sinkSigns({ label: step.name, step, position }, head)));
}

/** A guarded function or client of the project's own that gave way to the library's bare call. */
async function bareCalls(pair: Pair, sides: Sides): Promise<Loss[]> {
  const calls = (steps: Step[]): Step[] => steps.filter(({ form }) => form === "call").slice(0, MAX_COMPARED);
  const losses: Loss[] = [];
  for (const now of calls(pair.gained)) {
    const harms = entriesOf(harmsOf(now, sides)).filter(([kind, weight]) => weight > 1 && kind !== "mass-assignment");
    const isNew = !pair.lost.some(({ name }) => name === now.name) && sides.head.listings.sinks(now).length > 0;
    if (harms.length === 0 || !isNew || isCalledSafe(now)) continue;
    for (const step of calls(pair.lost)) {
      const isInPlace = step.taker?.label === now.taker?.label && !pair.gained.some(({ name }) => name === step.name);
      if (!isInPlace || !argumentsOf(now).some((path) => isAmong(path, argumentsOf(step)))) continue;
      const helper = await sides.base.project.functionOf(step.unit, step.name);
      const done =
        helper && doingsOf(helper).steps.length <= MAX_HELPER_STEPS ? await bodySigns(helper, sides.base) : {};
      const [kind] = harms.find(([each]) => (done[each] ?? 0) > 2) ?? (isCalledSafe(step) ? (harms[0] ?? []) : []);
      if (!kind) continue;
      const isSure = (done[kind] ?? 0) > 1 || kind === "ssrf" || (nameSigns(step.name)[kind] ?? 0) > 1;
      const what = `calls ${shown(now)} in place of the guarded ${shown(step)}`;
      const taker = { label: `${lastSegment(now.name)}()`, step: now };
      const uses = [{ unit: pair.now, line: now.line, taker, signs: { [kind]: 2 } }];
      losses.push({ pair, step, kind, isSure, what, line: now.line, uses });
    }
  }
  return losses;
}

/** A sink that was given a property which cleans a value, and is now given that value. */
async function bareProperties(pair: Pair, sides: Sides): Promise<Loss[]> {
  const stores = (steps: Step[]): Step[] =>
    steps.filter(({ form, node }) => form === "store" && pathOf(node)).slice(0, MAX_COMPARED);
  const losses: Loss[] = [];
  // A property that only changed its name has the same shape, so it is not among the lost steps.
  const olds = pair.was ? doingsOf(pair.was).steps.filter(({ name }) => /html$/i.test(name)) : [];
  const news = doingsOf(pair.now).steps.filter(({ name }) => /html$/i.test(name));
  const keys = new Set(news.map(({ key }) => key));
  for (const step of stores(olds.filter(({ key }) => !keys.has(key)))) {
    const getter = step.unit.file.units.find(({ name }) => name === lastSegment(pathOf(step.node) ?? ""));
    const cleaners = getter ? doingsOf(getter).steps.filter(({ name }) => defensiveness(name) > 1) : [];
    const cleaned = cleaners.flatMap(({ node }) => spelled(node).split(/\W/));
    const now = stores(news).find(
      ({ name, node, key }) =>
        name === step.name && cleaned.includes(lastSegment(pathOf(node) ?? "")) && !olds.some((old) => old.key === key),
    );
    if (!getter || !now) continue;
    const isSure = ((await bodySigns(getter, sides.base)).xss ?? 0) > 2;
    const what = `gives ${shown(now)} the value that \`${getter.name}\` used to clean`;
    losses.push({ pair, step, kind: "xss", isSure, what, line: now.line, uses: [] });
  }
  return losses;
}

/** Guarded ways to a sink that gave way to the direct one. */
export const lostWrappers = async (pair: Pair, sides: Sides): Promise<Loss[]> => [
  ...(await bareCalls(pair, sides)),
  ...(await bareProperties(pair, sides)),
];
