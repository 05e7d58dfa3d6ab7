import type { Scanner } from "../scanner.ts";
import { isShipped } from "./reading/shipped.ts";

/** Reports the defences that the base had and the head lacks. */
export const scanDefences: Scanner = async (context, files) => {
  const paths = new Set(files.filter(({ path }) => isShipped(path)).map(({ path }) => path));
  const hasPast = paths.size > 0 && context.workspace.base.files.size > 0;
  const findings = hasPast ? await (await import("./compare.ts")).lostDefences(context.workspace, context) : [];
  return { findings: findings.filter(({ file }) => paths.has(file)), unchecked: [], limited: [] };
};
