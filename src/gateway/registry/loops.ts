import { nextEval, renewEval, runEval } from "../../addons/registry/evals/run.ts";
import { messageOf } from "../../contracts/common/errors.ts";
import { withoutParameters } from "../../db/connection/transaction.ts";
import type { EvalRow } from "../../db/registry/evals.ts";
import type { Gateway } from "../gateway.ts";
import { keepAlive, type Loop, startLoop } from "../loop.ts";

const EVAL_SLOTS = 3;
const [EVALS_POLL_MS, EMBEDDING_POLL_MS] = [5000, 60_000];

/** The schedule takes one slot at most, so that a push does not wait behind it. */
export function startEvals(gateway: Gateway): Loop {
  const { registry, config } = gateway;
  const { leaseSeconds } = config.limits;
  return startLoop<EvalRow>(gateway, {
    component: "evals",
    slots: EVAL_SLOTS,
    intervalMs: EVALS_POLL_MS,
    wakeOn: "registry",
    claim: (inHand) => nextEval(registry, leaseSeconds, !inHand.some(({ trigger }) => trigger === "schedule")),
    work: (run, stopping) =>
      runEval(registry, run, stopping).finally(keepAlive(gateway, () => renewEval(registry, run, leaseSeconds))),
  });
}

/** Embeds what was pushed under another model, or while this one was down. Two workers at once do no harm. */
export function startEmbedding(gateway: Gateway): Loop {
  const { meaning } = gateway.registry;
  let dueAt = 0;
  return startLoop(gateway, {
    component: "discovery",
    slots: 1,
    intervalMs: EMBEDDING_POLL_MS,
    claim: async () => (performance.now() >= dueAt ? meaning : undefined),
    async work(index, stopping) {
      const embedded = await index.embedNewTools(stopping).catch((error) => {
        const reason = messageOf(withoutParameters(error));
        if (!stopping.aborted) gateway.log.warn({ component: "discovery", reason }, "Cannot embed descriptions.");
        return 0;
      });
      if (embedded === 0) dueAt = performance.now() + EMBEDDING_POLL_MS / 2;
    },
  });
}
