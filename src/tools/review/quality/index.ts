import type { Payload } from "../../../contracts/envelope.ts";
import type { QualityFindings } from "../../../contracts/findings.ts";
import { roleOf } from "../../change/roles.ts";
import type { ToolContext } from "../../workspace.ts";
import { exclusionsOf } from "../exclusions.ts";
import { finishFindings } from "../finish.ts";
import { healthScore } from "../health.ts";
import type { ScanFinding } from "../scanner.ts";
import type { QualityCheck } from "./check.ts";
import { checkComplexity } from "./complexity.ts";

const CHECKS: QualityCheck[] = [checkComplexity];

export async function reviewQuality(context: ToolContext, _profile: unknown): Promise<Payload<QualityFindings>> {
  const exclusions = exclusionsOf(context.inputs.settings.exclude_globs);
  const files = (await context.workspace.changes()).filter(
    (file) => file.kind === "text" && roleOf(file.path) !== "generated" && !exclusions.file(file),
  );
  const found: ScanFinding[] = (await Promise.all(CHECKS.map((check) => check(context, files)))).flat();
  const { findings, suppressed } = await finishFindings(context, found);
  return { findings, suppressed, quality_score: healthScore(findings) };
}
