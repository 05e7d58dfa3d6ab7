import { RateLimits, refusal, retryAfter, send, UNTIMED_LIMIT_MS } from "./http.ts";
import type { Notice } from "./notice.ts";
import { repoKey } from "./settings.ts";

export interface Chat {
  /** The repository's own webhook, or else the one for all. */
  webhookFor(repoName: string): string | undefined;
  post(webhook: string, notice: Notice): Promise<string>;
}

export function chat(service: string, webhooks: Map<string, string>, format: (notice: Notice) => object): Chat {
  const variable = `GW_${service.toUpperCase()}_WEBHOOK_URL`;
  const limits = new RateLimits(service);
  return {
    webhookFor: (repoName) => webhooks.get(`${variable}_${repoKey(repoName)}`) ?? webhooks.get(variable),
    async post(webhook, notice) {
      limits.check(webhook);
      const body = JSON.stringify(format(notice));
      // A redirect, once followed, would end in some page's 200 with nothing posted.
      const reply = await send(service, webhook, { method: "POST", headers: {}, body, redirect: "manual" });
      if (reply.status === 429) throw limits.met(webhook, retryAfter(reply) ?? new Date(Date.now() + UNTIMED_LIMIT_MS));
      // Only a bare code, such as channel_is_archived, is repeated: a longer answer may quote the URL.
      if (reply.status >= 300) throw refusal(service, reply, /^[a-z_]{1,60}$/.exec(reply.text)?.[0]);
      return `${service} accepted the notice.`;
    },
  };
}
