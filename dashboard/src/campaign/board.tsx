import { GitBranch, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { type Board, type CampaignFinding, isUndecided, numbered } from "../../../src/contracts/campaigns/board.ts";
import { type Entry, linked } from "../../../src/contracts/campaigns/entries.ts";
import { Card } from "../ui/card.tsx";
import { Prose } from "../ui/code.tsx";
import { Notice } from "../ui/notice.tsx";
import { StateBadge } from "./standing.tsx";
import { Steer } from "./steer.tsx";
import { Files } from "./timeline.tsx";

interface BoardProps {
  id: string;
  board: Board;
  entries: Entry[];
}

interface ClaimProps {
  claim: { summary: string };
  state?: string;
  note: ReactNode;
  children?: ReactNode;
}

function Claim({ claim, state, note, children }: ClaimProps): ReactNode {
  return (
    <div className="row claim">
      <div className="row-main chosen">
        <strong>
          <Prose text={claim.summary} />
        </strong>
        <p className="meta">
          {state && <StateBadge word={state} />} {note}
        </p>
      </div>
      <div className="toolbar">{children}</div>
    </div>
  );
}

export function Questions({ id, board }: Omit<BoardProps, "entries">): ReactNode {
  if (board.questions.length === 0 || board.stopped) return null;
  return (
    <Card title="Questions">
      {board.questions.map((question) => (
        <Claim key={question.seq} claim={question} note={question.agent}>
          <Steer id={id} action="answer" about={question} primary />
        </Claim>
      ))}
    </Card>
  );
}

function FindingRow({ id, board, entries, finding }: BoardProps & { finding: CampaignFinding }): ReactNode {
  const { seq, agent, state, branch, url } = finding;
  const run = numbered(board.runs, finding.run);
  const request = numbered(entries, finding.run);
  const evidence = entries.filter((entry) => entry.seq === run?.result || linked(entry, "reviews") === seq);
  const note = (
    <>
      <span>
        Finding {seq}, by {agent}
      </span>
      {branch && (
        <span>
          <GitBranch /> {branch}
        </span>
      )}
      {url?.startsWith("http") && (
        <a href={url} rel="noreferrer">
          <GitPullRequest /> Pull request
        </a>
      )}
    </>
  );
  return (
    <div className="entry">
      <Claim claim={finding} state={state} note={note}>
        {isUndecided(finding) && <Steer id={id} action="reject" about={finding} />}
        {isUndecided(finding) && <Steer id={id} action="accept" about={finding} primary />}
      </Claim>
      <div className="evidence">
        {evidence.map(({ seq: key, author, summary }) => (
          <p key={key}>
            <span className="muted">{author === "system" ? "Result" : author.replace(/^user:/, "")}:</span>{" "}
            <Prose text={summary} />
          </p>
        ))}
        {run?.flags.map((flag) => (
          <Notice key={flag} tone="warn">
            <Prose text={flag} />
          </Notice>
        ))}
      </div>
      {request?.kind === "run_request" && <Files files={request.body.files} open={isUndecided(finding)} />}
    </div>
  );
}

export function Findings(props: BoardProps): ReactNode {
  const { findings } = props.board;
  if (findings.length === 0) return null;
  return (
    <Card title="Findings">
      {findings.toReversed().map((finding) => (
        <FindingRow key={finding.seq} {...props} finding={finding} />
      ))}
    </Card>
  );
}

export function Hypotheses({ id, board }: Omit<BoardProps, "entries">): ReactNode {
  if (board.hypotheses.length === 0) return null;
  return (
    <Card title="Who tries what">
      {board.hypotheses.toReversed().map((hypothesis) => {
        const run = board.runs.findLast((each) => each.hypothesis === hypothesis.seq);
        const outcome = run && `, run ${run.seq}: ${run.outcome?.replace("_", " ") ?? "under way"}`;
        return (
          <Claim
            key={hypothesis.seq}
            claim={hypothesis}
            state={hypothesis.state}
            note={`${hypothesis.agent}${outcome ?? ""}`}
          >
            {run && !run.outcome && <Steer id={id} action="cancel" about={run} />}
          </Claim>
        );
      })}
    </Card>
  );
}
