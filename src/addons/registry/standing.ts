import type { Identity } from "../../contracts/api/index.ts";
import type { EvalsQueued, Standing, ToolRemark, ToolSummary } from "../../contracts/registry/tools.ts";
import { type Tx, transaction } from "../../db/connection/transaction.ts";
import { queueEval } from "../../db/registry/evals.ts";
import { lockTool, type StoredTool, updateTool } from "../../db/registry/tools.ts";
import { Refusal } from "./refusal.ts";
import { labelOf, ownerOf, type Registry, recordChange } from "./registry.ts";

/** Who asks for a change, and why. */
export interface Order extends ToolRemark {
  identity: Identity;
  actor: string;
}

async function lockIf(tx: Tx, { id }: StoredTool, standings: Standing[], rule: string): Promise<ToolSummary> {
  const tool = await lockTool(tx, id);
  if (standings.includes(tool.standing)) return tool;
  throw new Refusal("wrong_standing", `${labelOf(tool)} is ${tool.standing.replace("_", "-")}. ${rule}`);
}

/** Closes a broken circuit. The version starts again from nothing, and only its evals can make it eligible. */
export function resetTool({ db }: Registry, stored: StoredTool, { actor, reason }: Order): Promise<EvalsQueued> {
  return transaction(db, async (tx) => {
    await lockIf(tx, stored, ["circuit_broken"], "Only a broken circuit is reset.");
    const tool = await updateTool(tx, stored.id, { standing: "pending", reliability: 0 });
    const eval_id = await queueEval(tx, stored.id, "reset");
    await recordChange(tx, actor, "tool.reset", tool, { reason });
    return { tool, eval_id };
  });
}

/** The version keeps its standing until the evals end. */
export function evaluateAgain({ db }: Registry, stored: StoredTool, { actor, reason }: Order): Promise<EvalsQueued> {
  return transaction(db, async (tx) => {
    const rule = "Evals neither close a circuit nor bring a version back.";
    const tool = await lockIf(tx, stored, ["eligible", "gated", "pending"], rule);
    const eval_id = await queueEval(tx, stored.id, "manual");
    await recordChange(tx, actor, "tool.evals_requested", tool, { reason });
    return { tool, eval_id };
  });
}

export function deprecateTool({ db }: Registry, stored: StoredTool, order: Order): Promise<ToolSummary> {
  const { identity, actor, reason } = order;
  if (identity.role !== "admin" && stored.owner !== ownerOf(identity)) {
    throw new Refusal("not_the_author", `The name ${stored.summary.name} belongs to another author.`);
  }
  return transaction(db, async (tx) => {
    const before = await lockTool(tx, stored.id);
    if (before.standing === "deprecated") return before;
    const tool = await updateTool(tx, stored.id, { standing: "deprecated" });
    await recordChange(tx, actor, "tool.deprecated", tool, { reason });
    return tool;
  });
}
