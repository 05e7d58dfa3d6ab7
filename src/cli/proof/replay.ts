import { InputError } from "../../contracts/common/errors.ts";
import { RunDocument } from "../../contracts/decision/run-document.ts";
import type { Ruling } from "../../contracts/proof/replay.ts";
import { differences, rejudge, rulingOf } from "../../proof/replay.ts";
import { jsonForLog } from "../../reporters/log-commands.ts";
import { plain } from "../../reporters/terminal.ts";
import { readJsonFile, readPolicyFile } from "../terminal/input-files.ts";
import { writeResult } from "../terminal/output.ts";

export interface ReplayFlags {
  policy?: string;
  format: "text" | "json";
}

const inWords = ({ decision, score, rule_fired, policy_version }: Ruling): string =>
  `${decision}, risk ${score ?? "unknown"} (${rule_fired}, policy ${policy_version})`;

/** True when the document's own evidence gives the verdict that it records. */
export function replayFile(path: string, flags: ReplayFlags): boolean {
  const document = readJsonFile(path, RunDocument, "a run document");
  const { inputs, decision, risk_score } = document;
  if (!inputs || !decision) throw new InputError(`${path} has no decision to replay: the run is ${document.state}.`);
  const [evidence, recorded] = [
    { ...document, inputs },
    { decision, risk_score },
  ];
  const replayed = rejudge(evidence);
  const changed = differences(recorded, replayed);
  const tried = flags.policy === undefined ? undefined : rejudge(evidence, readPolicyFile(flags.policy));

  const result = {
    matches: changed.length === 0,
    recorded: rulingOf(recorded),
    replayed: rulingOf(replayed),
    differences: changed,
    under_policy: tried ? { ...rulingOf(tried), to_promote: tried.decision.to_promote } : null,
  };
  const lines = [
    result.matches ? `Matches: ${inWords(result.recorded)}.` : "Does not match: its evidence gives another result.",
    ...changed.map(
      (each) => `  ${each.fact}: recorded ${each.recorded ?? "none"}, replayed ${each.replayed ?? "none"}`,
    ),
    ...(tried ? [`Under ${flags.policy}: ${inWords(rulingOf(tried))}.`] : []),
    ...(tried?.decision.to_promote ?? []).map((advice) => `  ${advice}`),
  ];
  writeResult(flags.format === "json" ? jsonForLog(result) : lines.map(plain).join("\n"));
  return result.matches;
}
