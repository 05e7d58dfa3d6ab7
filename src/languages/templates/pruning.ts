import { childrenOf, type Ir } from "../../analysis/ir.ts";
import { HELPER, type Statement } from "../../analysis/template.ts";

const readsData = (node: Ir): boolean =>
  node.kind === "name" ? !node.name.startsWith(HELPER) : childrenOf(node).some(readsData);

/** A layout is run for every page, and most of its tags only translate constants or choose among them. */
export function withoutIdleTags(body: Statement[]): Statement[] {
  return body.flatMap((node): Statement[] => {
    if (node.kind === "run") return readsData(node.value) ? [node] : [];
    if (node.kind === "if") {
      const arms = node.arms.map((arm) => ({ ...arm, body: withoutIdleTags(arm.body) }));
      return arms.some((arm) => arm.body.length > 0) ? [{ ...node, arms }] : [];
    }
    return ["body" in node ? { ...node, body: withoutIdleTags(node.body) } : node];
  });
}
