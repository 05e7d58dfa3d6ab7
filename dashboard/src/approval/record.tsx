import { Ban, CircleCheck, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { RunStatus } from "../../../src/contracts/api/index.ts";
import { shortSha, visible } from "../ui/format.ts";
import { Ago } from "../ui/time.tsx";

export const guardNames = (guards: string[]): string => guards.map((guard) => guard.replaceAll("_", " ")).join(", ");

function entry(icon: ReactNode, who: string, did: ReactNode, at: string, comment: string): ReactNode {
  return (
    <div key={who + at} className="row vote">
      {icon}
      <div>
        <strong>{who}</strong> {did}{" "}
        <span className="muted">
          <Ago at={at} />
        </span>
        {comment && <blockquote>{visible(comment)}</blockquote>}
      </div>
    </div>
  );
}

/** Who has had their say, in this run and against its commit in others. */
export function Record({ status }: { status: RunStatus }): ReactNode {
  const { approval, override, rejections } = status;
  return (
    <>
      {rejections.toReversed().map(({ run_id, head_sha, to_env, approver, comment, at }) => {
        const did = (
          <>
            rejected {head_sha === status.head_sha ? "this commit" : shortSha(head_sha)} for {to_env} in{" "}
            <Link href={`/runs/${run_id}`} className="underlined">
              another run
            </Link>
          </>
        );
        return entry(<Ban className="bad" />, approver, did, at, comment);
      })}
      {override &&
        entry(
          <KeyRound className="warn" />,
          override.by,
          `overrode ${guardNames(override.guards)}`,
          override.at,
          override.reason,
        )}
      {approval?.votes.map(({ approver, action, at, comment }) =>
        action === "approve"
          ? entry(<CircleCheck className="good" />, approver, "approved", at, comment)
          : entry(<Ban className="bad" />, approver, "rejected", at, comment),
      )}
    </>
  );
}
