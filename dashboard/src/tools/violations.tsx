import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ToolViolation } from "../../../src/contracts/registry/calls.ts";
import { faultsText } from "../../../src/contracts/registry/wording.ts";
import { Badge } from "../ui/badge.tsx";
import { Output } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { visible } from "../ui/format.ts";
import { Ago } from "../ui/time.tsx";
import { Records, ToolName } from "./parts.tsx";

function Kind({ stage, attempt, repaired }: ToolViolation): ReactNode {
  if (stage === "input") return <Badge>Bad input</Badge>;
  if (attempt > 0) return <Badge tone="warn">Repair {attempt} failed</Badge>;
  return repaired ? <Badge tone="warn">Repaired</Badge> : <Badge tone="bad">Bad output</Badge>;
}

function Violation({ violation, open }: { violation: ToolViolation; open: boolean }): ReactNode {
  const { faults, excerpt, caller, repo, run_id, call_id, at } = violation;
  const summary = (
    <>
      <span className="row-main chosen">
        <ToolName {...violation} />
        <span>{visible(faultsText(faults))}</span>
        <span className="meta">
          <span>
            {repo ? `In a review of ${repo}` : `Called by ${visible(caller)}`}, <Ago at={at} />
          </span>
        </span>
      </span>
      <Kind {...violation} />
    </>
  );
  return (
    <Fold summary={summary} open={open}>
      <div className="fold-body">
        {excerpt && <Output text={excerpt} />}
        <div className="meta">
          <span>
            Call <span className="path">{call_id.slice(0, 8)}</span>
          </span>
          {run_id && <Link href={`/runs/${run_id}`}>Open the run</Link>}
        </div>
      </div>
    </Fold>
  );
}

export function Violations(): ReactNode {
  return (
    <Records<ToolViolation>
      path="/tool-violations"
      icon={ShieldCheck}
      none="No violations"
      hint="Inputs and outputs that break a tool's contract are listed here."
      row={(violation, index) => <Violation key={violation.id} violation={violation} open={index === 0} />}
    />
  );
}
