import { lastSegment } from "../../../../analysis/ir.ts";
import { defensiveness, nameSigns, topicsOf } from "../evidence/names.ts";
import { isCaller } from "../evidence/owners.ts";
import { isAmong, originsOf, subjectsOf, type Use, usesIn, withDeeperUses } from "../evidence/uses.ts";
import { bodySigns, type Evidence, evidenceOf, ownWeight, tellingName } from "../evidence/weigh.ts";
import { entriesOf, guardsAction, KINDS, type Kind, type Signs, strongest } from "../kinds.ts";
import { spotsHarm } from "../reading/conditions.ts";
import type { Pair } from "../reading/pairs.ts";
import { anyWord, isTemporary, pathOf, spelled, wordsOf } from "../reading/spelling.ts";
import { doingsOf, type Mention, pathsIn, type Step, TESTED, takersOf } from "../reading/steps.ts";
import type { Unit } from "../reading/units.ts";
import { INLINE, isPlain, type Loss, placeIn, remains, type Sides, shareLeft, shown } from "./loss.ts";

/** The evidence that makes a finding, and that makes it sure. */
const ENOUGH = 3;
const SURE = 4;
/** A function of more steps than this does more than defend. */
const MAX_HELPER_STEPS = 80;

const COMPLAINS = anyWord(
  "throw error errorf err exception invalid abort reject bad 4\\d\\d fail failed forbidden denied unauthori[sz]ed not_found",
);
const LOOKS_UP = /(^|\.)_?(get|find|load|fetch|read)[^.]{0,60}$/i;
const NAMES_CALLER = anyWord("user uid req request ctx c auth session caller doer socket principal");

export const isDefence = (unit: Unit): boolean =>
  unit.node.kind === "function" &&
  (defensiveness(unit.name) > 0 || spotsHarm(unit) || /^_{0,2}is[_A-Z]|^Is[A-Z]/.test(unit.name)) &&
  doingsOf(unit).steps.length <= MAX_HELPER_STEPS;

/** Whether the head only refuses more: one of several ways to pass a test has gone. */
function isTightened({ guard, key, unit }: Step, { lost }: Pair): boolean {
  const gone = new Set(lost.map((each) => each.key));
  const others = guard?.clause.filter((each) => each !== key && !gone.has(each)) ?? [];
  const { steps } = doingsOf(unit);
  return others.some((other) => !steps.some((each) => each.key === other && pathOf(each.node)));
}

/** Where a value now goes bare to what took it through the step before. */
function bareUse(step: Step, subjects: string[], { newMentions }: Pair): Mention | undefined {
  const labels = new Set(step.taker ? [step.taker.label] : []);
  const holders = new Set(takersOf(step).flatMap(({ target }) => target ?? []));
  for (const mention of holders.size > 0 ? doingsOf(step.unit).mentions : []) {
    if (!holders.has(mention.path) || !mention.taker) continue;
    labels.add(mention.taker.label);
    if (isTemporary(mention.path) && mention.taker.target) holders.add(mention.taker.target);
  }
  labels.delete(TESTED);
  return newMentions.find(
    (mention) => isAmong(mention.path, subjects) && takersOf(mention).some(({ label }) => labels.has(label)),
  );
}

/** What is left at the head of all that a step stood before. */
interface Remnant {
  paths: string[];
  line?: number;
  /** The share of the guarded work. */
  share: number;
}

const isMentioned = (unit: Unit, path: string): boolean => doingsOf(unit).mentions.some((each) => each.path === path);

function remnantOfWrapper(step: Step, pair: Pair): Remnant | undefined {
  const subjects = subjectsOf(step);
  const takers = takersOf(step);
  const target = takers.at(-1)?.target;
  const bare = bareUse(step, subjects, pair);
  if (bare) return { paths: [bare.path], line: bare.line, share: 1 };
  if (target && subjects.includes(target) && !isMentioned(pair.now, target)) {
    const first = bareUse(step, originsOf({ ...step, line: step.line - 1 }), pair);
    return first && { paths: [first.path], line: first.line, share: 1 };
  }
  const receiver = step.node.kind === "call" && step.node.callee.kind === "member" && step.node.callee.object;
  const isLink = takers[0]?.position === "receiver" && remains(pair, takers[0].step);
  const isLastLink = receiver && receiver.kind === "call" && !pair.lost.some(({ node }) => node === receiver);
  const isInPlace =
    target &&
    (subjects.includes(target) ||
      (!pair.now.definitions.has(target) && !isTemporary(target) && isMentioned(pair.now, target)));
  const share = shareLeft(pair, step) ?? 1;
  return isInPlace || isLink || isLastLink ? { paths: [...subjects, ...(target ? [target] : [])], share } : undefined;
}

function remnantOf(step: Step, pair: Pair): Remnant | undefined {
  const { form, taker } = step;
  // The same function, with other arguments or from another module.
  if (step.name && !INLINE.test(step.name) && step.node.kind === "call" && remains(pair, step)) return undefined;
  if (form === "applied") {
    const holder = taker?.step;
    return {
      paths: holder ? subjectsOf(holder) : pair.now.parameters,
      share: Number(!holder || isStillThere(holder, pair)),
    };
  }
  if (form === "call" && taker)
    return takersOf(step).at(-1)?.label === TESTED ? undefined : remnantOfWrapper(step, pair);
  if (form !== "call" && (form !== "test" || isTightened(step, pair))) return undefined;
  const paths = originsOf(step);
  const isSwapped = form === "call" && pair.newMentions.some(({ path }) => isAmong(path, paths));
  const share = shareLeft(pair, step) ?? Number(isDefence(step.unit) || isSwapped);
  return { paths, share };
}

/** Whether the route that a call declares, or the chain that it is a link of, is still at the head. */
function isStillThere({ node, name }: Step, { gained }: Pair): boolean {
  const [first] = node.kind === "call" ? node.args : [];
  if (first?.kind !== "literal") return /\.(filter|map|use)$/.test(name);
  return gained.some((each) => each.name === name && spelled(each.node).includes(spelled(first)));
}

/** Where the callers of a function go on to use what they gave it, or got from it. */
export async function callersUses(unit: Unit, { head }: Sides): Promise<Use[]> {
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

interface Grounds {
  evidence: Evidence;
  /** What the function around the step is a defence against. */
  around: Signs;
  uses: Signs;
  subjects: Signs;
}

function weighAction(step: Step, kind: Kind, { evidence, around }: Grounds): [weight: number, isGrounded: boolean] {
  const { form, guard, taker, node, unit } = step;
  // What a page shows or hides is no defence, and a route's access checks have a rule of their own.
  if (/\.(jsx|tsx|vue|svelte)$/.test(unit.file.path) || (form === "applied" && kind === "access")) return [0, false];
  const [code = 0, name = 0, message = 0] = [evidence.code[kind], evidence.name[kind], evidence.message[kind]];
  if (form === "call" && taker) return [kind === "access" ? 0 : Math.min(code, 3) + name, code > 0];
  const own = ownWeight(evidence, kind) + (kind === "access" && message > 1 && isCaller(node) ? 2 : 0);
  if (LOOKS_UP.test(step.name) && message < 2) return [0, false];
  if (guard?.kind === "gate") return [Math.min(own, ENOUGH), false];
  const isOfCaller = NAMES_CALLER.test(wordsOf(pathsIn(node).join(" ")));
  const complains = COMPLAINS.test(guard?.says ?? "");
  const inside = own > 0 || !isPlain(step) ? (around[kind] ?? 0) : 0;
  const weight = own + Number(own > 0 && complains) + inside;
  return [
    weight,
    code > 1 ||
      (message > 1 && own > message && (name !== 2 || isOfCaller)) ||
      (name > 2 && complains) ||
      (inside > 2 && own > 0),
  ];
}

/** Any value may be a key or be saved, so such a use only bears out other evidence. */
const isCommonUse = (kind: Kind): boolean => kind === "prototype-pollution" || kind === "mass-assignment";

function weighValue(step: Step, kind: Kind, { evidence, around, uses, subjects }: Grounds): [number, boolean] {
  const [code = 0, name = 0, inside = 0, use = 0] = [
    evidence.code[kind],
    evidence.name[kind],
    around[kind],
    uses[kind],
  ];
  const message = isPlain(step) && code === 0 ? 0 : (evidence.message[kind] ?? 0);
  const { guard } = step;
  const refuses = guard !== undefined && guard.kind !== "gate" && !isPlain(step) && !LOOKS_UP.test(step.name);
  const promises = defensiveness(tellingName(step));
  const isMeant = !guard || promises > 0 || (refuses && COMPLAINS.test(guard.says));
  const isForOther = entriesOf(strongest([evidence.code, evidence.name])).some(
    ([other, weight]) => other !== kind && weight > 2,
  );
  const narrows = !isForOther && ((evidence.narrows && isMeant && !isCommonUse(kind)) || (refuses && inside > 1));
  // A message's subject alone does not make a test a defence, and hints alone do not make a finding.
  if (code + name === 0 && message < 2 && !narrows) return [0, false];
  if (code < 2 && name < 3 && message < 2 && inside < 3 && (use < 2 || !(narrows || code > 0))) return [0, false];
  const said = Math.max(name, message, code > 2 ? Math.min(promises, 1) : 0);
  const own = Math.max(code + said, narrows ? Math.max(promises, 1) : 0);
  const topic = name + message === 0 && subjects[kind] ? 1 : 0;
  const reach = use > 1 && /^(sql|command|code)-/.test(kind) ? 3 : use;
  const weight = own + topic + reach + inside;
  const isGrounded =
    code > 2 || message > 2 || use > 1 || (inside > 2 && (refuses || code > 0)) || (code > 1 && name + inside > 1);
  return [weight, isGrounded && (guard?.kind !== "gate" || code + name > 2)];
}

async function lossOf(step: Step, pair: Pair, sides: Sides): Promise<Loss | undefined> {
  const remnant = remnantOf(step, pair);
  if (!remnant || remnant.share < 0.5) return undefined;
  const evidence = await evidenceOf(step, sides.base);
  const isHelper = isDefence(step.unit);
  const hasSigns = [evidence.code, evidence.name, evidence.message].some((signs) => Object.keys(signs).length > 0);
  if (!hasSigns && !evidence.narrows && !(isHelper && step.guard && !isPlain(step))) return undefined;

  const line = remnant.line ?? placeIn(pair, step).start;
  const near = usesIn(pair.now, remnant.paths, line - 1, sides.head);
  const isUsed = near.length > 0 || (isHelper && remnant.paths.some((path) => isAmong(path, pair.now.parameters)));
  const isReturned = near.some(({ taker }) => taker.label === "return") && evidence.narrows;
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
