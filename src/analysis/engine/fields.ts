import { childrenOf, dottedName, type Ir } from "../ir.ts";
import { evaluateIn } from "./classes.ts";
import { lineage } from "./lineage.ts";
import type { Run } from "./state.ts";
import type { Class, Closure } from "./value.ts";

type Place = Class | Closure;

/** Bean Validation's and class-validator's annotations, and the tags of Go's validator. */
const NARROWING_CONSTRAINT =
  /@(Pattern|Matches|Is(In|Enum|UUID|Int|Number\w*|Alpha\w*|MongoId|DateString|IP|FQDN))\(|(binding|validate):"[^"]*\b(oneof|alpha(num)?|numeric|uuid\d?|ip|hostname)\b/;

/** The columns of an ORM that hold no free text. */
const NARROW_COLUMN =
  /(Integer|Boolean|Date|DateTime|Time|Float|Decimal|Numeric|UUID|Slug|Auto|Duration|Enum)(Field)?$/;
const isNarrowColumn = (node: Ir): boolean =>
  node.kind === "call" && [node.callee, ...node.args].some((part) => NARROW_COLUMN.test(dottedName(part)));

const hasPattern = (node: Ir | undefined): boolean =>
  node?.kind === "call" && (node.keywords?.some(([key]) => key === "pattern" || key === "regex") ?? false);

const argumentsOf = ({ key }: Extract<Ir, { kind: "index" }>): Ir[] => (key.kind === "list" ? key.items : [key]);

function isNarrowType(run: Run, place: Place, node: Ir): boolean {
  const isNarrow = (part: Ir): boolean => isNarrowType(run, place, part);
  if (node.kind === "literal") return node.value === null;
  if (node.kind === "operator") return node.operands.length > 0 && node.operands.every(isNarrow);
  if (node.kind === "index") {
    const generic = dottedName(node.object);
    if (generic.endsWith("Literal")) return true;
    return generic.endsWith("Annotated") ? argumentsOf(node).some(isNarrow) : argumentsOf(node).every(isNarrow);
  }
  if (hasPattern(node)) return true;
  const type = evaluateIn(run, place, node);
  return run.model.harmlessTypes.test(type.name ?? "") || isEnum(type.class);
}

function isEnum(type: Class | undefined): boolean {
  return lineage(type).some(({ bases }) => bases.some(({ name }) => /(Enum|Choices)$/.test(name ?? "")));
}

/** Whether what is declared with this type and default can hold no free text. */
export function isNarrow(run: Run, place: Place, type: Ir | undefined, fallback: Ir | undefined): boolean {
  return hasPattern(fallback) || (type !== undefined && isNarrowType(run, place, type));
}

/** Whether a class that input is decoded into confines one of its fields, by its type or by a validator. */
export function isNarrowField(run: Run, of: Class, name: string): boolean {
  const validates = (node: Ir): boolean =>
    node.kind === "call" &&
    dottedName(node).endsWith("validator") &&
    node.args.some((arg) => arg.kind === "literal" && arg.value === name);
  return lineage(of).some((each) =>
    each.node.members.some(({ name: declared, value, type, constraints = "" }) =>
      declared === name
        ? NARROWING_CONSTRAINT.test(constraints) || isNarrowColumn(value) || isNarrow(run, each, type, value)
        : value.kind === "function" && value.decorators?.some(validates),
    ),
  );
}

/** The class that a type names, alone or as the items of a list. */
export function classIn(run: Run, place: Place, type: Ir | undefined): Class | undefined {
  if (!type || type.kind === "call") return undefined;
  if (type.kind === "name" || type.kind === "member") return evaluateIn(run, place, type).class;
  const parts = type.kind === "index" ? argumentsOf(type) : childrenOf(type);
  return parts.map((part) => classIn(run, place, part)).find(Boolean);
}

export function declaredField(of: Class, name: string): [Class, Ir | undefined] | undefined {
  for (const each of lineage(of)) {
    const field = each.node.members.find((member) => member.name === name && member.value.kind !== "function");
    if (field) return [each, field.type];
  }
  return undefined;
}
