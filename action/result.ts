import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunDocument } from "../src/contracts/decision/run-document.ts";
import { unreviewedNotice } from "../src/contracts/review/unreviewed.ts";
import { writeAnnotations } from "./annotations.ts";
import type { Inputs } from "./inputs.ts";
import { annotate, log, setOutputs, writeSummary } from "./runner.ts";

/** A finished run, from either mode. */
export interface Result {
  document: RunDocument;
  /** Already cut to fit a job summary. */
  markdown: string;
  sarif: string;
  url: string;
  /** Promoted by the gate, or released by people. */
  cleared: boolean;
  /** The repository is in `mode: observe`, where no verdict blocks. */
  observed?: boolean;
  /** What bears on the outcome besides the verdict. */
  note?: string;
}

/** Writes all that the step shows, and tells whether it passes. */
export function publish(result: Result, failOn: Inputs["failOn"], folder: string): boolean {
  const { document, cleared, observed, note, url } = result;
  const { decision, risk_score: risk } = document;
  writeSummary(result.markdown);
  // A newer push took its place, which is no fault.
  if (!decision && document.state === "superseded" && (observed || failOn === "never")) return true;
  if (!decision || !risk) throw new Error(`The run ended with no verdict (${document.state}). ${note ?? ""} ${url}`);

  const sarifFile = join(folder, "sentinel.sarif");
  writeFileSync(sarifFile, result.sarif);
  const { score, band } = risk;
  setOutputs({ decision: decision.decision, score, band, cleared, "run-url": url, "sarif-file": sarifFile });
  writeAnnotations(document);

  const tolerated = observed || failOn === "never" || (failOn === "escalate" && decision.decision === "hold");
  const notice = unreviewedNotice(document);
  const verdict = [`${decision.decision}: risk ${score} (${band}).`, notice && `${notice}.`, note]
    .filter(Boolean)
    .join(" ");
  if (cleared && notice) annotate("warning", verdict);
  else if (cleared) log(verdict);
  else annotate(tolerated ? "warning" : "error", [verdict, ...decision.to_promote, url].join("\n"));
  return cleared || tolerated;
}
