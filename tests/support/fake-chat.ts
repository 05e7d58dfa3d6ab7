import { randomUUID } from "node:crypto";
import { type Answer, loopback, type Received } from "./loopback.ts";

function slackAnswer({ json: { blocks } }: Received): Answer {
  const within = (text: any, limit: number) => text.text.length > 0 && text.text.length <= limit;
  const isValid = ({ type, text, fields = [] }: any) =>
    within(text, type === "header" ? 150 : 3000) &&
    fields.length <= 10 &&
    fields.every((each: any) => within(each, 2000));
  return blocks.length <= 50 && blocks.every(isValid) ? { body: "ok" } : { status: 400, body: "invalid_blocks" };
}

function teamsAnswer({ json, raw }: Received): Answer {
  if (raw.length > 28 * 1024) return { status: 413 };
  const isCard = json.attachments?.[0]?.contentType === "application/vnd.microsoft.card.adaptive";
  return { status: json.type === "message" && isCard ? 202 : 400 };
}

/** A Slack incoming webhook and a Teams Workflows webhook, with their limits. */
export async function fakeChat() {
  const secret = randomUUID();
  const posted = { slack: [] as any[], teams: [] as any[] };
  /** Given out first, one a request. */
  const faults: Answer[] = [];
  const server = await loopback((request) => {
    const service = request.url.pathname.startsWith("/services/") ? "slack" : "teams";
    const answer = faults.shift() ?? (service === "slack" ? slackAnswer(request) : teamsAnswer(request));
    if (answer !== "hang up" && (answer.status ?? 200) < 300) posted[service].push(request.json);
    return answer;
  });
  const env = {
    GW_SLACK_WEBHOOK_URL: `${server.url}/services/${secret}`,
    GW_TEAMS_WEBHOOK_URL: `${server.url}/workflows/invoke?sig=${secret}`,
  };
  return { ...server, ...posted, faults, secret, env };
}
