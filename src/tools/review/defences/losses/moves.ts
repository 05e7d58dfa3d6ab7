import { lastSegment } from "../../../../analysis/ir.ts";
import { oncePer } from "../../../../git/once-per.ts";
import { withDefinitions } from "../evidence/marks.ts";
import { defensiveness } from "../evidence/names.ts";
import { comparesOwner, ownerIn } from "../evidence/owners.ts";
import { isAmong, originsOf, subjectsOf } from "../evidence/uses.ts";
import { bodySigns, type Evidence, evidenceOf, ownWeight, plainEvidence } from "../evidence/weigh.ts";
import { guardsAction, type Kind } from "../kinds.ts";
import { likeness, type Pair } from "../reading/pairs.ts";
import { anyWord, spelled, wordsOf } from "../reading/spelling.ts";
import { doingsOf, type Step, TESTED } from "../reading/steps.ts";
import type { Unit } from "../reading/units.ts";
import { filtersIn } from "./filters.ts";
import { INLINE, isPlain, type Loss, type Sides } from "./loss.ts";

/** A defence is `kept` in some other form or place; or something stands in for it that may not be its equal. */
export type Fate = "kept" | "doubtful" | "lost";

const MAX_WEIGHED = 40;
const WRAPS_OTHERS = anyWord(
  "middlewares? interceptors? before guards? dispatch decorator wrapper do_filter pre_handle",
);

/** Kinds that one defence may be taken for. */
const KIN: Kind[][] = [
  ["access", "owner"],
  ["ssrf", "open-redirect"],
  ["command-injection", "argument-injection"],
  ["signature", "timing"],
];
const kinOf = (kind: Kind): Kind[] => KIN.find((kinds) => kinds.includes(kind)) ?? [kind];
const weightOf = (evidence: Evidence, kind: Kind): number =>
  Math.max(...kinOf(kind).map((each) => ownWeight(evidence, each)));
const shownBy = ({ code, message }: Evidence, kind: Kind): number =>
  Math.max(...kinOf(kind).map((each) => (code[each] ?? 0) + (message[each] ?? 0)));

const canDefend = ({ form }: Step): boolean => form === "test" || form === "call" || form === "applied";
const calleesOf = oncePer(
  (unit: Unit): Set<string> =>
    new Set(
      doingsOf(unit)
        .steps.filter(canDefend)
        .map(({ name }) => lastSegment(name)),
    ),
);

/** What a check has, and its weaker form lacks. */
const STRENGTHS = [
  /__proto__/,
  /"constructor"|\|constructor|constructor\|/,
  /&quot;|&#0{0,2}34;/,
  /javascript:/i,
  /\b(realpath(Sync)?|getCanonical\w{4}|toRealPath|EvalSymlinks)\(/,
  /\b(realpath(Sync)?|abspath|normpath|resolve|normalize|getCanonical\w{4}|toRealPath|Abs|Clean|EvalSymlinks)\(/,
  /\b(sep|separator(Char)?|PathSeparator|relative(_to)?|is_relative_to|commonpath|Rel|toPath|parents)\b|\+ "\/"/i,
  /"\.\." in |(includes|contains|indexOf)\([\w.,]{0,80}"\.\."\)/i,
  /\/[imsu]{0,4}g[imsu]{0,4},|[rR]eplaceAll\(/,
  /\$["/]|fullmatch\(|\\[zZ]"/,
];

function isWeaker(now: Step[], was: Step): boolean {
  const isInline = ({ name, node }: Step): boolean => INLINE.test(name) || node.kind !== "call";
  const [before, after] = [withDefinitions(was), now.map((step) => withDefinitions(step)).join(" ")];
  return now.every(isInline) && STRENGTHS.some((strength) => strength.test(before) && !strength.test(after));
}

/** What the function itself has in the defence's place. */
async function fateInPlace(loss: Loss, { base, head }: Sides): Promise<Fate> {
  const { pair, step, kind, uses } = loss;
  const origins = originsOf(step);
  const isOnSame = (other: Step): boolean => subjectsOf(other).some((path) => isAmong(path, origins));
  const isTwin = (other: Step): boolean => other.form === step.form && other.shape === step.shape;
  const subjects = subjectsOf(step).join();
  // The same defence stood twice.
  if (loss.isCheck && (step.form !== "call" || !step.taker))
    if (
      doingsOf(pair.now).steps.some(
        (other) => isTwin(other) && subjectsOf(other).join() === subjects && other.line < (uses[0]?.line ?? 0),
      )
    )
      return "doubtful";
  if (uses.some((use) => use.through && use.unit !== use.through.unit && doingsOf(use.unit).steps.some(isTwin)))
    return "kept";

  const own = await evidenceOf(step, base);
  // A record is now looked up through its owner, where it was compared with it.
  if (
    kind === "access" &&
    comparesOwner(step.node) &&
    pair.newMentions.some(
      ({ path, taker }) =>
        taker?.step &&
        taker.outer?.label !== TESTED &&
        origins.some((each) => each.split(".")[0] === path.split(".")[0] && ownerIn(each.split(".")[0] ?? "")),
    )
  )
    return "kept";
  const equals: Step[] = [];
  // A test that is known only by the function that it is in may have become any other there.
  const isReworded =
    step.form === "test" &&
    weightOf(own, kind) === 0 &&
    pair.gained.some((each) => each.form === "test" && !isPlain(each));
  let fate: Fate = isReworded ? "doubtful" : "lost";
  const candidates = pair.gained.filter(
    (other) => canDefend(other) && (loss.isCheck || other.line !== loss.line || !loss.line),
  );
  if (guardsAction(kind) && filtersIn(pair.now).length > filtersIn(step.unit).length) return "kept";
  for (const other of candidates.toSorted((a, b) => Number(isOnSame(b)) - Number(isOnSame(a))).slice(0, MAX_WEIGHED)) {
    const evidence = await evidenceOf(other, head);
    const { helper } = evidence;
    const wasThere = pair.lost.some(
      (old) => old !== step && old.name === other.name && old.form === other.form && old.name !== step.name,
    );
    const isRelevant = guardsAction(kind) || isOnSame(other) || weightOf(evidence, kind) > 2;
    if (loss.isCheck && helper && own.helper && helper.name !== own.helper.name && likeness(helper, own.helper) > 0.8)
      return "kept";
    if (!isRelevant || (wasThere && weightOf(evidence, kind) < 3)) continue;
    if (helper && kind === "owner" && filtersIn(helper).length > 0 && other.line !== loss.line) return "kept";
    const inside = helper && !wasThere ? await bodySigns(helper, head) : {};
    const isInside =
      (loss.isCheck || guardsAction(kind) || isOnSame(other)) && kinOf(kind).some((each) => (inside[each] ?? 0) > 1);
    if (isInside || (helper && doingsOf(helper).steps.some(isTwin))) return "kept";

    if (shownBy(evidence, kind) > 1) equals.push(other);
    else if (
      weightOf(evidence, kind) > 1 ||
      (loss.isCheck &&
        isOnSame(other) &&
        !isPlain(other) &&
        (evidence.narrows || other.guard?.kind === "refusal") &&
        !guardsAction(kind))
    )
      fate = "doubtful";
  }
  if (equals.length === 0) return fate;
  if (isWeaker(equals, step)) return "lost";
  const [before, after] = [
    shownBy(plainEvidence(step, base), kind),
    Math.max(...equals.map((each) => shownBy(plainEvidence(each, head), kind))),
  ];
  return after >= Math.min(before, 4) ? "kept" : "doubtful";
}

const isRelated = (one: Unit, other: Unit, hook: string): boolean =>
  calleesOf(one).has(other.name) ||
  calleesOf(other).has(one.name) ||
  one.parent === other ||
  (one.node.kind === "class" && other.node.kind === "function" && other.name === hook) ||
  other.parent === one;

/** What the rest of the change has gained that could be this defence. */
function fateElsewhere({ pair, step, kind }: Loss, pairs: Pair[], { base, head }: Sides): Fate {
  let fate: Fate = "lost";
  const isSame = (other: Step): boolean =>
    other.shape === step.shape ||
    (canDefend(other) &&
      step.node.kind === "call" &&
      lastSegment(other.name) === lastSegment(step.name) &&
      !/^(replace|sub|test|match|includes|contains|startsWith|HasPrefix|indexOf|filter|get|where|find)/i.test(
        lastSegment(step.name),
      ));
  const isOfKind =
    (side: Sides["head"]) =>
    (other: Step): boolean =>
      canDefend(other) && weightOf(plainEvidence(other, side), kind) > 2;
  const isTelling = step.form !== "test" || spelled(step.node).length > 12;
  for (const other of pairs) {
    if (other === pair) continue;
    const isFiltered =
      guardsAction(kind) && filtersIn(other.now).length > (other.was ? filtersIn(other.was).length : 0);
    const twins = isTelling ? other.gained.filter(isSame) : [];
    const gains = other.gained.filter(isOfKind(head));
    // What only takes the place of the other function's own defence has not come from here.
    const isNet = gains.length > 0 && !other.lost.some((each) => isOfKind(base)(each) || defensiveness(each.name) > 0);
    const isNew = twins.length > other.lost.filter(isSame).length;
    if (!isNew && !isNet && !isFiltered) continue;
    const isAround =
      WRAPS_OTHERS.test(wordsOf(`${other.now.file.path} ${other.now.label}`)) ||
      [...twins, ...gains].some(({ form }) => form === "applied");
    if (isRelated(pair.now, other.now, step.name) || (isAround && (isNew || isNet))) return "kept";
    if (isNew || other.was) fate = "doubtful";
  }
  return fate;
}

export async function fateOf(loss: Loss, pairs: Pair[], sides: Sides): Promise<Fate> {
  const fates = [await fateInPlace(loss, sides), fateElsewhere(loss, pairs, sides)];
  return fates.includes("kept") ? "kept" : fates.includes("doubtful") ? "doubtful" : "lost";
}
