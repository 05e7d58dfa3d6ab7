import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { RunDocument, StageProgress } from "../../../src/contracts/decision/run-document.ts";
import type { AgentRun } from "../../../src/contracts/review/model.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Prose } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { duration, number, plural, sentenceCase, visible } from "../ui/format.ts";
import { LongList } from "../ui/long-list.tsx";

/** A change can steer what a model says, so its words are always set apart from the gate's. */
export function ModelNote({ text }: { text?: string }): ReactNode {
  if (!text) return null;
  return (
    <div className="row vote">
      <Badge tone="info" icon={Sparkles}>
        Model says
      </Badge>
      <p>
        <Prose text={text} />
      </p>
    </div>
  );
}

function Agent({ agent, shard }: { agent: AgentRun; shard?: number }): ReactNode {
  const summary = (
    <>
      <span className="row-main">
        <strong>
          {sentenceCase(agent.role)} {shard}
        </strong>
        <span className="muted">
          {agent.model} · {plural(agent.input_tokens + agent.output_tokens, "token")} · {duration(agent.duration_ms)}
        </span>
      </span>
      <Badge tone={agent.status === "failed" ? "warn" : "neutral"}>{sentenceCase(agent.status)}</Badge>
    </>
  );
  return (
    <Fold summary={summary}>
      <div className="notes">
        {agent.detail && <p>{visible(agent.detail)}</p>}
        <LongList items={agent.steps} first={20}>
          {({ kind, detail }) => (
            <p>
              <Badge>{sentenceCase(kind)}</Badge> <span className="path">{visible(detail)}</span>
            </p>
          )}
        </LongList>
      </div>
    </Fold>
  );
}

export function Agents({ run, progress }: { run: RunDocument; progress: StageProgress[] }): ReactNode {
  const turns = run.decision
    ? run.usage.stages.flatMap(({ agents = [], shard }) => agents.map((agent) => ({ agent, shard })))
    : progress.flatMap(({ agent, shard }) => (agent ? { agent, shard } : []));
  if (turns.length === 0) return null;
  const { model } = run.usage;
  const note = model && `${number(model.input_tokens)} tokens in, ${number(model.output_tokens)} out`;
  return (
    <Card id="agents" title="Model agents" note={note}>
      <LongList items={turns} first={12}>
        {(turn) => <Agent {...turn} />}
      </LongList>
    </Card>
  );
}
