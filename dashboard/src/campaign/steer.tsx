import type { ReactNode } from "react";
import type { SteeringRequest } from "../../../src/contracts/api/campaigns.ts";
import { useMayApprove, usePost } from "../api/client.ts";
import { useAsk } from "../app/comment-dialog.tsx";
import { sentenceCase, visible } from "../ui/format.ts";

type Action = SteeringRequest["action"];

/** `needs` is the text that it cannot go without. */
const DIALOGS: Record<Action, { title: string; effect: string; needs?: string; danger?: boolean }> = {
  steer: { title: "Steer the campaign", effect: "Every agent reads this from its next turn on.", needs: "Instruction" },
  answer: { title: "Answer the question", effect: "The agent goes on with your answer.", needs: "Answer" },
  accept: { title: "Accept this finding?", effect: "It becomes a branch and a pull request. Nothing is merged." },
  reject: { title: "Reject this finding?", effect: "Its author reads why.", needs: "Reason", danger: true },
  cancel: { title: "Cancel this run?", effect: "Its jobs end, and its submission stays spent.", danger: true },
  stop: { title: "Stop the campaign?", effect: "No agent has another turn. Outstanding runs finish.", danger: true },
};

interface SteerProps {
  id: string;
  action: Action;
  about?: { seq: number; summary: string };
  primary?: boolean;
}

/** A button that writes a person's word to the ledger. Those who may not steer see nothing. */
export function Steer({ id, action, about, primary }: SteerProps): ReactNode {
  const ask = useAsk();
  const steering = usePost<SteeringRequest>(`/campaigns/${id}/steering`);
  const { title, effect, needs, danger } = DIALOGS[action];
  const verb = action === "cancel" ? "Cancel run" : sentenceCase(action);
  if (!useMayApprove()) return null;
  const open = (): void =>
    ask({
      ...{ title, verb, danger },
      label: needs ? `${needs} (required)` : "Comment",
      required: Boolean(needs),
      submit: (text) => steering.mutateAsync({ action, text, entry: about?.seq }),
      body: (
        <>
          {about && (
            <p className="subject">
              <strong>{visible(about.summary)}</strong>
            </p>
          )}
          {effect}
        </>
      ),
    });
  return (
    <button type="button" className={`button ${primary ? "primary" : ""}`} onClick={open}>
      {verb}
    </button>
  );
}
