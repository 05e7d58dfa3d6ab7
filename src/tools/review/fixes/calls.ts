import type { PlainNode } from "../../../languages/syntax/plain-tree.ts";
import { around, type Place, placesIn } from "../../../languages/syntax/walk.ts";
import type { Site } from "./fix.ts";

/** A call in any of the languages. */
export interface Call {
  place: Place;
  /** What is called as it is written, and its last name. */
  callee: string;
  method: string;
  /** The node of that last name. */
  name: PlainNode;
  args: PlainNode[];
}

const FUNCTION =
  /^(function_(definition|declaration|expression)|method_(definition|declaration)|arrow_function|func_literal)$/;

export function callAt(place: Place): Call | undefined {
  const { node } = place;
  const [list, target] = [
    node.get("arguments"),
    node.get("function") ?? node.get("name") ?? node.get("constructor") ?? node.get("type"),
  ];
  if (!list || !target || !/^argument(s|_list)$/.test(list.type)) return undefined;
  const name = /^(attribute|member_expression|selector_expression)$/.test(target.type)
    ? (target.children.at(-1) ?? target)
    : target;
  return { place, callee: node.source.slice(node.start, target.end), method: name.text, name, args: list.children };
}

export const callsAt = ({ places }: Site): Call[] => places.flatMap((place) => callAt(place) ?? []);

/** The call that a finding is about: the one that its flow names, or with no flow the only one that `fits`. */
export function sinkAt(site: Site, fits: (call: Call) => boolean = () => false): Call | undefined {
  const method = site.finding.flow?.at(-1)?.note.split(/[ .]/).at(-1);
  const named = callsAt(site).filter((call) => (method ? call.method === method : fits(call)));
  const calls = named.length > 1 ? named.filter(fits) : named;
  return calls.length === 1 ? calls[0] : undefined;
}

/** The expression that an argument stands for: itself, or the value of a variable that serves only this call. */
export function standsFor({ place }: Call, argument: PlainNode): PlainNode {
  if (argument.type !== "identifier") return argument;
  const scope = around(place, ({ node, parent }) => FUNCTION.test(node.type) || !parent);
  const mentions = scope
    ? placesIn(scope.node).filter(
        ({ node }) =>
          /identifier/.test(node.type) &&
          node.text === argument.text &&
          node.field !== "attribute" &&
          node.field !== "property" &&
          node.field !== "field",
      )
    : [];
  const [first, second] = mentions;
  const assignment = around(first?.parent, ({ node }) => node.type !== "expression_list")?.node;
  if (
    mentions.length !== 2 ||
    second?.node !== argument ||
    !/^(assignment|variable_declarator|short_var_declaration)$/.test(assignment?.type ?? "")
  )
    return argument;
  const given = assignment?.get("right") ?? assignment?.get("value");
  const value = given?.type === "expression_list" && given.children.length === 1 ? given.children[0] : given;
  if (!value) return argument;
  // What it is made of must mean the same at the call.
  const block = around(first, ({ node }) => /block$|^(module|program|statement_list)$/.test(node.type))?.node;
  const between = new Set(argument.source.slice(value.end, place.node.start).match(/[\w$]+/g));
  const isStable = placesIn(value).every(({ node }) => node.type !== "identifier" || !between.has(node.text));
  return isStable && block && block.end >= argument.end ? value : argument;
}
