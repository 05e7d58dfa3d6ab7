import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Verdict } from "../../../contracts/decision/decision.ts";
import { runLocal } from "../../../local/run.ts";
import { penFor } from "../../../reporters/terminal.ts";
import { renderText } from "../../../reporters/text.ts";
import { interruptSignal } from "../../terminal/interrupt.ts";
import { terminalFor } from "../../terminal/output.ts";
import { showProgress } from "../../terminal/progress.ts";
import { createSampleRepository, DEMO_CLOCK } from "./sample-repository.ts";
import { SAMPLES } from "./samples.ts";

/** Gates a clean and an unsafe change in each sample, and says whether each got the verdict that it deserves. */
export async function runDemo(): Promise<boolean> {
  const terminal = terminalFor();
  const signal = interruptSignal();
  const parent = await mkdtemp(join(tmpdir(), "sentinel-demo-"));
  const summary: string[] = [];
  let asExpected = true;
  try {
    for (const sample of SAMPLES) {
      const obstacle = sample.obstacle();
      if (obstacle) {
        summary.push(`skipped   ${sample.name}: ${obstacle}`);
        continue;
      }
      const { dir, commit } = await createSampleRepository(sample, parent);
      for (const [scenario, expected] of [
        [sample.clean, "promote"],
        [sample.unsafe, "escalate"],
      ] as const) {
        await commit(scenario);
        console.log(penFor(terminal).paint("inverse", ` ${sample.name}: ${scenario.title} `), "\n");
        const progress = showProgress();
        const document = await runLocal({ dir, now: DEMO_CLOCK, signal, onProgress: progress.update }).finally(
          progress.close,
        );
        console.log(renderText(document, terminal));

        const verdict: Verdict | undefined = document.decision?.decision;
        const surprise = verdict === expected ? "" : ` (expected ${expected})`;
        asExpected &&= !surprise;
        summary.push(
          `${verdict?.padEnd(9)} ${sample.name}: ${scenario.title}, risk ${document.risk_score?.score}${surprise}`,
        );
      }
    }
  } finally {
    await rm(parent, { recursive: true, force: true });
  }
  console.log(summary.join("\n"));
  return asExpected;
}
