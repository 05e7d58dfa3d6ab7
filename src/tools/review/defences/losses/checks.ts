import { lastSegment } from "../../../../analysis/ir.ts";
import { marksOf } from "../evidence/marks.ts";
import { defensiveness, nameSigns, topicsOf } from "../evidence/names.ts";
import { isAmong, originsOf, type Use, usesIn, withDeeperUses } from "../evidence/uses.ts";
import { bodySigns, evidenceOf } from "../evidence/weigh.ts";
import { entriesOf, guardsAction, KINDS, type Kind, strongest } from "../kinds.ts";
import type { Pair } from "../reading/pairs.ts";
import { anyWord, wordsOf } from "../reading/spelling.ts";
import { doingsOf, type Step } from "../reading/steps.ts";
import type { Unit } from "../reading/units.ts";
import { isPlain, type Loss, placeIn, type Sides, shown } from "./loss.ts";
import { isDefence, MAX_HELPER_STEPS, remnantOf, remnantOfCleaning } from "./remnants.ts";
import { ENOUGH, type Grounds, SURE, weighAction, weighValue } from "./weights.ts";

const SIGNS_IN = anyWord("login logged_in signed_in authenticated authentication authed");

/** Where the callers of a function go on to use what they gave it, or got from it. */
async function callersUses(unit: Unit, { head }: Sides): Promise<Use[]> {
  const calls = (await head.project.callsOf(unit)).slice(0, 8);
  return calls.flatMap((call) => {
    const through: Use = {
      unit: call.unit,
      line: call.line,
      taker: { label: `${unit.name}()`, step: call },
      signs: {},
    };
    const uses = usesIn(call.unit, originsOf(call), call.line, head).filter(({ taker }) => taker.step !== call);
    return [through, ...uses.map((use) => ({ ...use, through }))];
  });
}

/** A short function of one value that looks for `..`, `__proto__` or the like is a defence, whatever its name. */
async function isDefenceByBody(unit: Unit, { base }: Sides): Promise<boolean> {
  if (unit.parameters.length !== 1 || doingsOf(unit).steps.length > MAX_HELPER_STEPS / 3) return false;
  const isOwn = doingsOf(unit).steps.some((step) => step.form === "test" && Object.values(marksOf(step)).includes(4));
  return isOwn && entriesOf(await bodySigns(unit, base)).some(([kind, weight]) => weight > 2 && !guardsAction(kind));
}

async function lossOf(step: Step, pair: Pair, sides: Sides): Promise<Loss | undefined> {
  const found = remnantOf(step, pair);
  const remnant =
    (found && found.share >= 0.7) || defensiveness(step.name) < 2 ? found : (remnantOfCleaning(step, pair) ?? found);
  if (!remnant || remnant.share < 0.5) return undefined;
  const evidence = await evidenceOf(step, sides.base);
  const isHelper = isDefence(step.unit) || (await isDefenceByBody(step.unit, sides));
  const hasSigns = [evidence.code, evidence.name, evidence.message].some((signs) => Object.keys(signs).length > 0);
  if (!hasSigns && !evidence.narrows && !(isHelper && step.guard && !isPlain(step))) return undefined;

  const line = remnant.line ?? placeIn(pair, step).start;
  const near = usesIn(pair.now, remnant.paths, line - 1, sides.head);
  const isUsed =
    near.length > 0 ||
    remnant.isField ||
    step.form === "applied" ||
    (isHelper && remnant.paths.some((path) => isAmong(path, pair.now.parameters)));
  const isReturned =
    near.some(({ taker }) => taker.label === "return") &&
    (evidence.narrows || Object.values(evidence.code).some((weight) => weight > 2));
  const far = isUsed && (isHelper || isReturned);
  const uses = await withDeeperUses([...near, ...(far ? await callersUses(pair.now, sides) : [])], sides.head);
  const [named, done] = isHelper ? [nameSigns(step.unit.name), await bodySigns(step.unit, sides.base)] : [{}, {}];
  const grounds: Grounds = {
    evidence,
    // A long validator checks many things, of which this may be any.
    around: strongest([named, strongest([done], doingsOf(step.unit).steps.length > MAX_HELPER_STEPS / 2 ? 1 : 3)]),
    uses: strongest(uses.map(({ signs }) => signs)),
    subjects: topicsOf(remnant.paths.join(" ")),
  };
  const weighed = (Object.keys(KINDS) as Kind[]).flatMap((kind) => {
    if (!guardsAction(kind) && !isUsed) return [];
    const [weight, isGrounded] = (guardsAction(kind) ? weighAction : weighValue)(step, kind, grounds);
    return weight >= ENOUGH ? { kind, weight, isGrounded } : [];
  });
  const [best] = weighed.sort(
    (a, b) => b.weight - a.weight || (grounds.uses[b.kind] ?? 0) - (grounds.uses[a.kind] ?? 0),
  );
  if (!best) return undefined;
  const { kind, weight, isGrounded } = best;
  const isSure = weight >= SURE && isGrounded && remnant.share >= 0.7;
  const shownUses = guardsAction(kind) ? [...actionsAfter(pair.now, line), ...uses] : uses;
  return {
    pair,
    step,
    kind,
    isSure,
    isCheck: true,
    cwe: kind === "access" && SIGNS_IN.test(wordsOf(lastSegment(step.name))) ? 306 : undefined,
    what: `takes away ${shown(step)}`,
    line: remnant.line,
    uses: shownUses,
  };
}

/** The first things that a function does from `line` on. */
export function actionsAfter(unit: Unit, line: number): Use[] {
  const calls = doingsOf(unit).steps.filter((step) => step.form === "call" && step.line >= line);
  return calls
    .slice(0, 3)
    .map((step) => ({ unit, line: step.line, taker: { label: `${lastSegment(step.name)}()`, step }, signs: {} }));
}

/** Tests, checks that throw, and escapes, that are gone while what they stood before is still there. */
export async function lostChecks(pair: Pair, sides: Sides): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const step of pair.lost) {
    const loss = await lossOf(step, pair, sides);
    if (loss) losses.push(loss);
  }
  return losses;
}
