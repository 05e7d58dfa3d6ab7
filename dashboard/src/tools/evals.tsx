import { Check, FlaskConical, X } from "lucide-react";
import type { ReactNode } from "react";
import type { CaseResult, EvalRun } from "../../../src/contracts/registry/evals.ts";
import { Badge } from "../ui/badge.tsx";
import { Fold } from "../ui/fold.tsx";
import { duration, sentenceCase, visible } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";
import { Records, Reliability, ToolName } from "./parts.tsx";

const TRIGGERS = { push: "On its push", reset: "On a reset", manual: "On request", schedule: "On schedule" };

function Case({ id, passed, weight, duration_ms, detail }: CaseResult): ReactNode {
  const Mark = passed ? Check : X;
  return (
    <li>
      <Mark className={passed ? "good" : "bad"} role="img" aria-label={passed ? "Passed" : "Failed"} />
      <span>
        {id} {detail && <span className="muted">{visible(detail)}</span>}
      </span>
      <span className="muted nowrap">
        {[weight !== 1 && `weight ${weight}`, duration_ms && duration(duration_ms)].filter(Boolean).join(" · ")}
      </span>
    </li>
  );
}

function Run({ run, open }: { run: EvalRun; open: boolean }): ReactNode {
  const { state, trigger, cases, total_cases, reliability, error, queued_at } = run;
  const summary = (
    <>
      <span className="row-main chosen">
        <ToolName {...run} />
        <span className="meta">
          <span>
            {TRIGGERS[trigger]}, <Ago at={queued_at} />
          </span>
          {total_cases > 0 && (
            <span>
              {cases.filter(({ passed }) => passed).length} of {total_cases} passed
            </span>
          )}
        </span>
      </span>
      {reliability === null ? (
        <Badge tone={state === "failed" ? "bad" : "info"}>{sentenceCase(state)}</Badge>
      ) : (
        <Reliability value={reliability} />
      )}
    </>
  );
  return (
    <Fold summary={summary} open={open}>
      <div className="fold-body">
        {error && <Notice tone="warn">{error}</Notice>}
        <ul className="eval-cases">
          {cases.map((result) => (
            <Case key={result.id} {...result} />
          ))}
        </ul>
      </div>
    </Fold>
  );
}

export function EvalRuns(): ReactNode {
  return (
    <Records<EvalRun>
      path="/tool-evals"
      icon={FlaskConical}
      none="No eval runs"
      hint="Evals run when a version is pushed or reset, and then on a schedule."
      row={(run, index) => <Run key={run.id} run={run} open={index === 0} />}
    />
  );
}
