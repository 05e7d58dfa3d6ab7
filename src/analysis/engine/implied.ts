import { bothChecks, type Check, commonChecks } from "./taint.ts";
import type { Value } from "./value.ts";

type Implied = Pick<Value, "ifTrue" | "ifFalse" | "truthy">;

/** Calls that make an error or a response, and so never give nothing. */
const FAILURE = /(Error|Exception|Response(\.\w+)?|errors\.New|fmt\.Errorf|jsonify)\(\)$/;

function isNeverFalse({ truthy, constant, soft, closure, items, fields, shape = "", name = "" }: Value): boolean {
  if (constant !== undefined) return !soft && Boolean(constant);
  return truthy ?? Boolean(closure || items?.length || fields?.size || /[a-z]/i.test(shape) || FAILURE.test(name));
}

const isNeverTrue = ({ constant, soft }: Value): boolean => constant !== undefined && !soft && !constant;

/** What testing a value that may be either shows. One that is never false has no say in what false shows; likewise true. */
export function joinImplied(first: Value, second: Value): Implied {
  const when = (outcome: "ifTrue" | "ifFalse", never: (value: Value) => boolean): Check[] | undefined => {
    if (never(first) || never(second)) return never(first) ? second[outcome] : first[outcome];
    return first[outcome] && second[outcome] && commonChecks(first[outcome], second[outcome]);
  };
  return {
    ifTrue: when("ifTrue", isNeverTrue),
    ifFalse: when("ifFalse", isNeverFalse),
    truthy: isNeverFalse(first) && isNeverFalse(second),
  };
}

export function implying(value: Value, checks: Check[]): Value {
  return { ...value, ifTrue: bothChecks(checks, value.ifTrue), ifFalse: bothChecks(checks, value.ifFalse) };
}

/** Input speaks for itself when it is tested, and a number may be compared with any other. */
export function asFlag(value: Value, checks: Check[]): Value {
  return (value.taints && !value.ifFalse) || typeof value.constant === "number" ? value : implying(value, checks);
}

/** Any part of a result, such as the error beside a value, may be tested later to learn which path made it. */
export function withFlags(result: Value, checks: Check[]): Value {
  const { items, fields } = result;
  if (!items && !fields) return result;
  return {
    ...result,
    items: items?.map((item) => asFlag(item, checks)),
    fields: fields && new Map([...fields].map(([key, field]) => [key, asFlag(field, checks)])),
  };
}
