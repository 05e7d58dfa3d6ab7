import { readFileSync } from "node:fs";
import type { EventRequest } from "../src/contracts/change/event.ts";
import { eventFromGitHub, type GitHubPayload } from "../src/contracts/change/github-event.ts";
import type { Inputs } from "./inputs.ts";
import { variable } from "./runner.ts";

const EVENTS = [
  "pull_request",
  "pull_request_review",
  "pull_request_target",
  "merge_group",
  "push",
  "workflow_dispatch",
];

/** What started the workflow. */
export interface Trigger {
  name: string;
  payload: GitHubPayload;
  event: Omit<EventRequest, "event_id">;
}

export function readTrigger({ head, from = "dev", to = "test" }: Inputs): Trigger {
  const name = variable("GITHUB_EVENT_NAME");
  if (!EVENTS.includes(name)) throw new Error(`Sentinel cannot judge the event ${name}, only: ${EVENTS.join(", ")}.`);
  const payload: GitHubPayload = JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8"));
  const event = eventFromGitHub(payload, head ?? variable("GITHUB_SHA"), { from_env: from, to_env: to });
  return { name, payload, event };
}

/** GitHub gives these runs a read-only token, no secrets and no OIDC token. */
export function lacksSecrets({ name, payload: { pull_request: pull, repository, sender } }: Trigger): boolean {
  if (!pull || name === "pull_request_target") return false;
  return pull.head.repo?.full_name !== repository.full_name || sender?.login === "dependabot[bot]";
}
