import type { TestPlan } from "../../contracts/testing/test-plan.ts";
import { withOutlines } from "../change/functions.ts";
import { sensitiveFlags } from "../change/sensitive-flags.ts";
import type { ToolContext } from "../change/workspace.ts";
import { selectTests } from "./select.ts";

/** The test plan, without the rest of a run. */
export async function planOf(context: ToolContext): Promise<TestPlan> {
  const changes = await withOutlines(context, await context.workspace.changes());
  const plan = await selectTests(context, { sensitive_flags: sensitiveFlags(context, changes) });
  const { run_id } = context.event;
  return { schema_version: "1", run_id, produced_by: "select", produced_at: new Date().toISOString(), ...plan };
}
