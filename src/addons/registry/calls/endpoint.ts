import { isLoopback } from "../../../config/loopback.ts";
import { VERSION } from "../../../config/package.ts";
import type { Registry } from "../registry.ts";
import { isAllowed } from "./allow-list.ts";
import { type Invocation, type Reply, readReply, timedOut } from "./reply.ts";

const MAX_REDIRECTS = 3;
const REDIRECTS = [301, 302, 307, 308];
const HEADERS = { "Content-Type": "application/json", Accept: "application/json", "User-Agent": `sentinel/${VERSION}` };

/** Completes "The endpoint …". Undefined when it may be called. */
export function objectionTo({ config, environment }: Registry, url: string): string | undefined {
  if (!isAllowed(config.endpoints, url)) return "is not on the operator's allow-list";
  return environment.offline && !isLoopback(url) ? "is on another machine, and SENTINEL_OFFLINE is set" : undefined;
}

async function post(registry: Registry, endpoint: string, body: string, signal: AbortSignal): Promise<Reply> {
  for (let url = endpoint, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // Asked at each call, since the list may have changed since the push.
    const objection = objectionTo(registry, url);
    if (objection) {
      return { kind: "failed", reason: `${redirects ? "redirected to a place" : "has an endpoint"} that ${objection}` };
    }
    const response = await fetch(url, { method: "POST", headers: HEADERS, body, redirect: "manual", signal });
    if (response.ok) return readReply(response.body ?? []);
    await response.body?.cancel();
    const location = REDIRECTS.includes(response.status) && response.headers.get("Location");
    if (!location) return { kind: "failed", reason: `answered HTTP ${response.status}` };
    url = new URL(location, url).href;
  }
  return { kind: "failed", reason: `redirected more than ${MAX_REDIRECTS} times` };
}

export async function callEndpoint(registry: Registry, endpoint: string, invocation: Invocation): Promise<Reply> {
  const { input, signal, timeoutMs } = invocation;
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), timeoutMs);
  try {
    return await post(registry, endpoint, input, AbortSignal.any([signal, limit.signal]));
  } catch (error) {
    signal.throwIfAborted();
    if (limit.signal.aborted) return timedOut(invocation);
    // The code alone: the message names the address, which callers are not told.
    const code = (error as { cause?: { code?: string } }).cause?.code;
    return { kind: "failed", reason: `could not be reached${code ? ` (${code})` : ""}` };
  } finally {
    clearTimeout(timer);
  }
}
