import { update } from "./assignment.ts";
import { callerAt } from "./callers.ts";
import { checksOn, hazardBits, verdict } from "./guards.ts";
import { callMethod } from "./methods.ts";
import type { Behaviour } from "./model.ts";
import { elementOf, extended, iterable, numberFrom } from "./operators.ts";
import { assume } from "./paths.ts";
import { promised } from "./promises.ts";
import { compiledPattern } from "./slow-patterns.ts";
import { named } from "./sources.ts";
import type { Run } from "./state.ts";
import { asAnything, cleared, hazards, INPUT, newTaint, partOf, unite } from "./taint.ts";
import { concatenate, format, joinWith } from "./text.ts";
import { COMPILED } from "./text-methods.ts";
import type { CallSite, Value } from "./value.ts";
import { HOLE, isContainer, shapeOf, taintsOfAll, UNKNOWN } from "./values.ts";

const ESCAPED_BY_ENCODING = hazards("xss", "path", "ssrf", "redirect", "sql", "xpath", "command", "unnormalized");

function make(kind: NonNullable<Behaviour["makes"]>, { args, keywords }: CallSite): Value {
  const [first] = args;
  if (kind === "buffer")
    return { ...concatenate(first && typeof first.constant !== "number" ? [first] : []), buffer: true, soft: true };
  if (kind === "items") return args.length === 1 && first?.items ? first : { items: args };
  if (kind === "list" || kind === "keys")
    return first ? extended({ items: [] }, kind === "keys" ? iterable(first) : first) : { items: [] };
  const copied =
    first?.fields || !first
      ? first
      : { taints: first.taints, element: isContainer(first) ? elementOf(elementOf(first)) : undefined };
  return { ...copied, fields: new Map([...(first?.fields ?? []), ...(keywords ?? [])]) };
}

function compiled(run: Run, site: CallSite): Value {
  const value = compiledPattern(run, site);
  const flags = site.args[1]?.constant;
  const mark = value.regex === undefined ? COMPILED : typeof flags === "string" && flags.includes("g") && "global";
  return mark ? { ...value, marks: [...(value.marks ?? []), mark] } : value;
}

function carried(run: Run, behaviour: Behaviour, site: CallSite): Value {
  const { args, keywords, receiver } = site;
  const [first = UNKNOWN] = args;
  if (behaviour.returns) return behaviour.returns(site) ?? UNKNOWN;
  if (behaviour.passes === "nothing") return UNKNOWN;
  if (behaviour.result) return behaviour.result(site, callerAt(run, site), (checks) => assume(run, checks));
  if (behaviour.makes === "promise") return promised(run, site);
  if (behaviour.makes === "regex") return compiled(run, site);
  if (behaviour.makes) return make(behaviour.makes, site);
  if (behaviour.formats) return format(first, args.slice(1));
  if (behaviour.joins !== undefined) return joinWith({ constant: behaviour.joins }, { items: args });
  if (!behaviour.passes && !behaviour.clears && !behaviour.decodes && !behaviour.parses) return UNKNOWN;
  const taints = taintsOfAll(
    behaviour.from ? [behaviour.from(site)] : [receiver, ...args, ...(keywords?.values() ?? [])],
  );
  // The way from one path to another looks like neither.
  const isRelative = behaviour.from && args.length === 2 && behaviour.clears?.includes("unnormalized");
  const shape = isRelative ? undefined : args.length > 0 ? shapeOf(first) : receiver?.shape;
  return { taints: behaviour.passes === "part" ? partOf(taints, `${site.name}()`) : taints, shape };
}

function fill(run: Run, position: number, source: string | undefined, { node, args, receiver, line }: CallSite): void {
  const taints = source ? named(run, source, line).taints : taintsOfAll([receiver, ...args]);
  if (node.kind === "call") update(run, node.args[position], { instanceOf: args[position]?.instanceOf, taints });
}

/** A builder's method: in `a.add(x).add(y)`, each call changes `a`. */
function kept(run: Run, { node, receiver = UNKNOWN, args, keywords, ...site }: CallSite, { from }: Behaviour): Value {
  const given = from ? [from({ ...site, node, receiver, args, keywords })] : [...args, ...(keywords?.values() ?? [])];
  const value = { ...receiver, taints: unite(receiver.taints, taintsOfAll(given)) };
  let root = node;
  while (root.kind === "call" && root.callee.kind === "member") root = root.callee.object;
  const isSameObject = node.kind === "call" && node.callee.kind === "member" && node.callee.object === root;
  if (
    value.taints !== receiver.taints &&
    (isSameObject || (root.kind === "name" && run.evaluate(root).name === receiver.name))
  )
    update(run, root, value);
  return value;
}

/** The result of a call that the language's model describes. `result` holds its name. */
export function applyBehaviour(run: Run, behaviour: Behaviour, site: CallSite, result: Value): Value {
  const { clears, tests, asserts, produces } = behaviour;
  const subject = behaviour.subject?.(site) ?? site.args[0] ?? site.keywords?.values().next().value ?? site.receiver;
  if (behaviour.exits) run.dead = true;
  if (behaviour.keeps) return kept(run, site, behaviour);
  if (behaviour.fills !== undefined) fill(run, behaviour.fills, behaviour.reads, site);
  if (behaviour.asMethod)
    return (
      callMethod(
        run,
        { ...site, receiver: subject, args: site.args.slice(1) },
        behaviour.asMethod,
        undefined,
        result,
      ) ?? result
    );
  if (tests) return verdict(subject, hazardBits(tests));
  const value = carried(run, behaviour, site);
  if (asserts) assume(run, checksOn(subject, hazardBits(asserts)));
  assume(run, behaviour.ensures?.(site));
  let [taints, shape] = [asAnything(value.taints), value.shape];
  if (behaviour.returns) return taints === value.taints ? value : { ...value, taints };

  if (clears === "all") ({ taints, shape } = numberFrom([value]));
  else if (clears) {
    taints = cleared(taints, hazardBits(clears) | hazards("nosql"));
    if (!clears.includes("unnormalized")) shape = shape?.replaceAll(HOLE, "0");
  }
  const revived =
    (behaviour.decodes ? ESCAPED_BY_ENCODING : 0) | (behaviour.parses ? hazards("nosql", "prototype") : 0);
  if (revived)
    taints = taints?.map((taint) =>
      taint.live & INPUT
        ? { ...taint, live: taint.live | revived, whole: behaviour.parses, sealed: taint.sealed && !behaviour.parses }
        : taint,
    );
  if (produces) {
    const origin = {
      file: run.frame.module.path,
      line: site.line,
      note: produces === "random" ? "can be predicted" : "is a broken hash",
    };
    taints = unite(taints, [newTaint(`${site.name}()`, hazards(produces), origin)]);
    shape = "0";
  }
  return {
    ...value,
    name: (behaviour.result && value.name) || result.name,
    taints,
    shape,
    constant: clears ? undefined : value.constant,
  };
}
