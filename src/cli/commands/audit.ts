import type { Command } from "commander";
import type { LocalRunOptions } from "../../local/run.ts";
import { type ReportFlags, withGateOptions } from "../gate/options.ts";

export function register(program: Command): void {
  withGateOptions(program.command("audit").description("review the whole tree; runs no tests"))
    .addHelpText("after", "\nExit status: 0, or 1 on a high or critical finding; 2 could not run.")
    .action(async (dir: string, flags: LocalRunOptions & ReportFlags) => {
      const { gateAndReport } = await import("../gate/check.ts");
      const { review_report: report, stage_failures } = await gateAndReport({ ...flags, dir, audit: true });
      const [failure] = stage_failures;
      if (report && report.counts.critical + report.counts.high > 0) process.exitCode = 1;
      else if (failure) throw new Error(`The audit is incomplete. ${failure.stage}: ${failure.message}`);
    });
}
