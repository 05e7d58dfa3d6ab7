import type { Scanner } from "../scanner.ts";
import { isWorkflow } from "./paths.ts";

export { isWorkflow };

/** GitHub workflows and composite actions. */
export const scanWorkflows: Scanner = async ({ workspace }, files) => {
  const concerned = files.filter(({ path }) => isWorkflow(path));
  if (concerned.length === 0) return { findings: [], unchecked: [], limited: [] };
  return (await import("./compare.ts")).compareWorkflows(workspace, concerned);
};
