import { environmentName } from "../../../config/policy.ts";
import { oneLine } from "../../../reporters/markdown-text.ts";
import { headline, isObserved, type RunView, type Standing } from "../messages.ts";
import type { RepositoryClient } from "./client.ts";

const DESCRIPTION_LIMIT = 140;
/** GitHub refuses a description that holds a character of four bytes. */
const FOUR_BYTE_CHARACTERS = /[\u{10000}-\u{10ffff}]/gu;

const STATES: Record<Standing, string> = {
  running: "pending",
  cleared: "success",
  held: "failure",
  waiting: "pending",
  rejected: "failure",
  expired: "failure",
  ended: "error",
};

export function judgedCommit({ document }: RunView): string {
  return document.change_profile?.head_sha ?? document.event.change.head_sha;
}

export async function setStatus(repo: RepositoryClient, view: RunView, runUrl?: string): Promise<string> {
  const { event, decision } = view.document;
  // A promotion has its own context, so that it cannot satisfy the check that guards a merge.
  const context = view.deploys
    ? `sentinel/promote/${environmentName(event.target_transition.to_env)}`
    : "sentinel/gate";
  const held = view.standing === "waiting" && decision?.decision === "hold";
  const state = isObserved(view) ? "success" : STATES[held ? "held" : view.standing];
  const description = [headline(view), view.note].filter(Boolean).join(". ").replace(FOUR_BYTE_CHARACTERS, "");
  await repo.call("POST", `/statuses/${judgedCommit(view)}`, {
    state,
    context,
    description: oneLine(description, DESCRIPTION_LIMIT),
    target_url: runUrl,
  });
  return `Set ${context} to ${state}.`;
}
