import { createOutbound, type MessageKind, type RunView } from "../../../../src/gateway/outbound/index.ts";
import { decidedRun } from "../../../support/decided.ts";
import type { Fact } from "../../../support/evidence.ts";
import { SLUG } from "../../../support/fake-github.ts";

/** Pull request 12 of the repository at `url`, or with `deploys` a promotion. */
export function viewOf(url: string, fields: Partial<RunView> = {}, ...facts: Fact[]) {
  const document = decidedRun(...facts);
  Object.assign(document.event.repo, { url, name: SLUG });
  document.event.change.pr_id = fields.deploys ? null : "12";
  document.inputs.settings.deploy_workflow = "deploy.yml";
  return { document, standing: "cleared", deploys: false, ...fields } as RunView & { document: typeof document };
}

/** Attempts at one message, keeping its memo and count as the outbox does. */
export function message(env: NodeJS.ProcessEnv, kind: MessageKind) {
  const outbound = createOutbound({ GW_PUBLIC_URL: "https://gate.example/", ...env });
  const row = {
    memo: null as string | null,
    attempt: 0,
    send(view: RunView): Promise<any> {
      const remember = async (memo: string | null) => {
        row.memo = memo;
      };
      return outbound.deliver(kind, view, { attempt: ++row.attempt, memo: row.memo, remember });
    },
  };
  return row;
}
