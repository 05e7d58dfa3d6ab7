import { RotateCcw, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Standing, ToolRemark, ToolSummary } from "../../../src/contracts/registry/tools.ts";
import { useIdentity, usePost } from "../api/client.ts";
import { useAsk } from "../app/comment-dialog.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { sentenceCase, visible } from "../ui/format.ts";
import { Ago } from "../ui/time.tsx";
import { labelOf, Records, Reliability, recordsOf, ToolName } from "./parts.tsx";

const TONES: Record<Standing, Tone> = {
  eligible: "good",
  pending: "info",
  gated: "warn",
  circuit_broken: "bad",
  deprecated: "neutral",
};

function Reset({ tool }: { tool: ToolSummary }): ReactNode {
  const ask = useAsk();
  const reset = usePost<ToolRemark>(`/tools/${tool.name}/${tool.version}/reset`);
  const open = (): void =>
    ask({
      title: `Reset ${labelOf(tool)}?`,
      verb: "Reset and run evals",
      label: "Reason",
      submit: (reason) => reset.mutateAsync({ reason }),
      body: "Its evals run again. It is used again only if it passes them.",
    });
  return (
    <button type="button" className="button" onClick={open}>
      <RotateCcw /> Reset
    </button>
  );
}

function Version({ tool }: { tool: ToolSummary }): ReactNode {
  const { standing, capability, author, kind, pushed_at, reliability } = tool;
  const mayReset = useIdentity()?.role === "admin" && standing === "circuit_broken";
  return (
    <div className="row tool-row">
      <span className="row-main chosen">
        <span className="toolbar">
          <ToolName {...tool} /> <Badge tone={TONES[standing]}>{sentenceCase(standing)}</Badge>
        </span>
        <span className="meta">
          <span>{capability}</span>
          <span>
            {sentenceCase(kind)}, pushed by {visible(author)} <Ago at={pushed_at} />
          </span>
          <Link href={recordsOf("evals", tool)}>Eval runs</Link>
          <Link href={recordsOf("violations", tool)}>Violations</Link>
        </span>
      </span>
      {mayReset && <Reset tool={tool} />}
      <Reliability value={reliability} />
    </div>
  );
}

export function Versions(): ReactNode {
  return (
    <Records<ToolSummary>
      path="/tools"
      icon={Wrench}
      none="No tools yet"
      hint={
        <>
          Add one with <code>sentinel tool push</code>.
        </>
      }
      row={(tool) => <Version key={labelOf(tool)} tool={tool} />}
    />
  );
}
