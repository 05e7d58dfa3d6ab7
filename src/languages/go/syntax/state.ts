import { assign, type Ir, variable } from "../../../analysis/ir.ts";
import type { Lowerer, PlainNode } from "../../syntax/plain-tree.ts";

export interface GoState {
  reassigned: Set<string>;
  /** What each type of this file is defined as. */
  types: Map<string, PlainNode | undefined>;
  /** The structs that are written in place, under names that no source can spell. */
  unnamedStructs: Map<string, Ir>;
  /** Absent at the top level. A function shares it with the closures inside it. */
  locals?: {
    /** Each variable so far, with its type where the declaration shows it. */
    types: Map<string, PlainNode | undefined>;
    /** Those that a call may write through a pointer. */
    pointedAt: Set<string>;
  };
  /** The named results of the nearest function. */
  results: string[];
}

export type Lower = Lowerer<GoState>;

/** The keyword under which a generic function is handed its first type argument. */
export const TYPE_ARGUMENT = "%type";

/** `value`, with what its type adds. */
export const typed = (value: Ir, type: Ir, line: number, lower: Lower): Ir =>
  assign(variable(lower.temporary()), value, line, "block", type);

export const listOf = (node: PlainNode | undefined): PlainNode[] =>
  node?.type === "expression_list" ? node.children : node ? [node] : [];

/** What `&value` points at. */
export const pointee = (node: PlainNode | undefined): PlainNode | undefined =>
  node?.type === "unary_expression" && node.tokens === "&" ? node.get("operand") : undefined;

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);
