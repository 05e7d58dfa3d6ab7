import { childrenOf, type Ir, type Program } from "../ir.ts";
import { anyInstance } from "./classes.ts";
import type { CallSite } from "./model.ts";
import { loadModule } from "./modules.ts";
import type { Run } from "./state.ts";
import { isContainer, taintsIn, type Value } from "./values.ts";

/** Names so common in libraries that a method of the repository with the same name proves nothing. */
const COMMON =
  /^(get|set|add|put|pop|push|map|run|call|send|read|write|open|close|find|save|load|parse|update|delete|remove|create|filter|append|format|render|execute|query|join|replace|log|info|error|debug|warn|warning|emit|on|has|match|test|search|apply|post|json|handle|validate|encode|decode|toString|equals|process|next|then|all|count|insert|index)$/;

const methodNames = new WeakMap<Program, Set<string>>();

function declaresMethod(program: Program | undefined, name: string): boolean {
  if (!program) return false;
  const namesIn = (node: Ir): string[] => {
    if (node.kind === "function") return node.owner ? [node.name] : [];
    return node.kind === "class"
      ? node.members.flatMap(({ name, value }) => (value.kind === "function" ? name : []))
      : childrenOf(node).flatMap(namesIn);
  };
  if (!methodNames.has(program)) methodNames.set(program, new Set(program.body.flatMap(namesIn)));
  return methodNames.get(program)?.has(name) ?? false;
}

/**
 * The method that a call with input most likely reaches when its receiver is injected, made by a factory, or an
 * interface: the one of that name in this file or a file related to it.
 */
export function likelyMethod(
  run: Run,
  { receiver, args, keywords, name: callee }: CallSite,
  name: string,
): Value | undefined {
  if (!receiver || receiver.taints || receiver.imported || (isContainer(receiver) && !receiver.instanceOf))
    return undefined;
  const declared = receiver.instanceOf;
  if ((!declared && COMMON.test(name)) || !/^(\$|getattr\()/.test(callee)) return undefined;
  if (![...args, ...(keywords?.values() ?? [])].some((value) => taintsIn(value).length > 0)) return undefined;
  const { path } = (declared ?? run.frame).module;
  for (const each of run.codebase.related(path).filter((other) => declaresMethod(run.codebase.program(other), name))) {
    for (const { closure } of loadModule(run, each)?.pending ?? []) {
      const { fn, owner } = closure;
      const fits = !declared || fn.owner || owner?.bases.some((base) => base.class === declared);
      if (
        fn.name === name &&
        (owner ?? fn.owner) &&
        fits &&
        fn.parameters.length >= args.length &&
        fn !== run.frame.closure?.fn
      ) {
        return { closure, self: owner && anyInstance(run, owner) };
      }
    }
  }
  return undefined;
}
