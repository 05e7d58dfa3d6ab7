import type { Ir } from "../../../../analysis/ir.ts";
import { anyWord, spelled, wordsOf } from "../reading/spelling.ts";

const OWNERS =
  `user|owner|tenant|org|organi[sz]ation|workspace|account|team|project|space|company|customer|author|creator
  |created by|uid|userid|repo|repository|member|realm`.replace(/\n */g, "");
const OWNER = new RegExp(` (${OWNERS})s? (?:(?:id|ids|pk|uid|uuid|in|exact) ){0,2}$`);

/** The word by which a column, a field or a variable names who a record belongs to. */
export const ownerIn = (name: string): string | undefined => OWNER.exec(wordsOf(name))?.[1];

const CALLER =
  anyWord(`(?:req|request|ctx|c|g|auth|session|context|locals|socket|info)_(?:(?:must_)?get_(?:u?int(?:64)?_|string_)?|value_)?(?:${OWNERS.replaceAll(" ", "_")}|profile)
  (?:current|authenticated|auth|logged|logged_in|session|active)_(?:user|tenant|team|account|org|workspace) principal doer`);

/** What middleware has put on a request, unlike what its sender did. */
const SET_ON_REQUEST =
  /^(self\.)?request\.(?!(data|json|form|args|path|method|body|headers|files|values|host|url|query\w{0,10}|params|session|scheme|id)$)[a-z]{3,30}$/;

/** Whether an expression is who is calling, or what they belong to. */
export const isCaller = (node: Ir): boolean =>
  CALLER.test(wordsOf(spelled(node))) || SET_ON_REQUEST.test(spelled(node));

function sidesOf(node: Ir): Ir[] {
  if (node.kind === "operator") return ["==", "!="].includes(node.operator) ? node.operands : [];
  if (node.kind !== "call" || node.callee.kind !== "member" || node.callee.name !== "equals") return [];
  return node.args.length === 2 ? node.args : [node.callee.object, ...node.args];
}

/** Whether a test compares whom a record belongs to with someone else. */
export function comparesOwner(node: Ir): boolean {
  const sides = sidesOf(node);
  if (sides.length !== 2 || sides.some(({ kind }) => kind === "literal" || kind === "list")) return false;
  const owners = sides.filter((side) => ownerIn(spelled(side).replace(/\.toString\(\)$/, "")));
  return owners.length === 2 || (owners.length === 1 && (sides.some(isCaller) || sides.every(isIdentifier)));
}

const isIdentifier = (node: Ir): boolean => / (id|pk|uid) $/.test(wordsOf(spelled(node)));
