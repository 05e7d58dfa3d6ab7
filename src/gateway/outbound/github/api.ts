import { oneLine } from "../../../reporters/markdown-text.ts";
import { RateLimits, type Reply, refusal, retryAfter, ServiceError, send, UNTIMED_LIMIT_MS } from "../http.ts";

const API_VERSION = "2022-11-28";

export interface Bearer {
  token: string;
  /** Whose rate limit the call counts against. */
  account: string;
}

export interface ApiRequest {
  method: "GET" | "POST" | "PATCH";
  /** From the API's root. */
  path: string;
  body?: object;
}

export interface ApiReply<Body> {
  body: Body;
  /** The path of a list's next page. */
  next?: string;
}

export type Api = <Body>(bearer: Bearer, request: ApiRequest) => Promise<ApiReply<Body>>;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text || "{}");
  } catch {
    return undefined;
  }
}

/** Either kind of limit answers 403 or 429; a 403 with no sign of one is a missing permission. */
function limitedUntil(reply: Reply): Date | undefined {
  if (reply.status !== 403 && reply.status !== 429) return undefined;
  const named = retryAfter(reply);
  if (named) return named;
  const reset = Number(reply.headers.get("x-ratelimit-reset"));
  if (reply.headers.get("x-ratelimit-remaining") === "0" && reset > 0) return new Date(reset * 1000);
  const limited = reply.status === 429 || /rate limit|abuse detection/i.test(reply.text);
  return limited ? new Date(Date.now() + UNTIMED_LIMIT_MS) : undefined;
}

function reasonOf(body: unknown): string {
  const { message = "", errors } = (body ?? {}) as { message?: string; errors?: unknown };
  return oneLine(errors ? `${message} ${JSON.stringify(errors)}` : message, 300);
}

export function githubApi(apiUrl: string): Api {
  const limits = new RateLimits("GitHub");

  function nextPage({ headers }: Reply): string | undefined {
    const url = /<([^>]+)>;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
    if (url === undefined || url.startsWith(`${apiUrl}/`)) return url?.slice(apiUrl.length);
    throw new ServiceError("GitHub's next page is not under GW_GITHUB_API_URL.");
  }

  return async <Body>({ token, account }: Bearer, { method, path, body }: ApiRequest) => {
    limits.check(account);
    const reply = await send("GitHub", `${apiUrl}${path}`, {
      method,
      headers: {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${token}`,
        "x-github-api-version": API_VERSION,
      },
      body: body && JSON.stringify(body),
    });
    const until = limitedUntil(reply);
    if (until) throw limits.met(account, until);
    const answer = parsed(reply.text);
    if (reply.status >= 300) throw refusal("GitHub", reply, reasonOf(answer));
    if (!answer) throw new ServiceError("GitHub's answer was not JSON.", { retryAt: new Date(), ambiguous: true });
    return { body: answer as Body, next: nextPage(reply) };
  };
}
