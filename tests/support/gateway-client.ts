import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunEvent, RunStatus, TokenRequest } from "../../src/contracts/api/index.ts";
import type { EventRequest } from "../../src/contracts/change/event.ts";
import type { TempRepo } from "./repo.ts";

const PATIENCE_MS = 100_000;

/** Polls until `read` gives something truthy. */
export async function eventually<Value>(
  read: () => Promise<Value> | Value,
): Promise<NonNullable<Exclude<Value, false>>> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(100)) {
    const value = await read();
    if (value) return value as any;
  }
  throw new Error(`This never came true: ${read}`);
}

/** An event for a `tempRepo`, named after its folder: from its base to its head, dev to test. */
export function eventFor(
  { dir, baseSha, headSha }: Pick<TempRepo, "dir" | "baseSha" | "headSha">,
  change: Partial<EventRequest["change"]> = {},
  from_env = "dev",
  to_env = "test",
): EventRequest {
  const text = { title: "A change", description: "", author: "author-1" };
  return {
    event_id: randomUUID(),
    source: "manual",
    repo: { url: dir, name: basename(dir).toLowerCase(), default_branch: "main" },
    change: { base_sha: baseSha, head_sha: headSha, branch: "change", ...text, ...change },
    target_transition: { from_env, to_env },
    requested_by: "requester-1",
  };
}

export function parseEventStream(text: string): RunEvent[] {
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
}

/** Calls a gateway as the holder of `token`. Paths start below /api/v1. */
export function gatewayClient(url: string, token: string) {
  const send = (method: string, path: string, body?: unknown, headers = {}) =>
    fetch(`${url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
  async function call(method: string, path: string, body?: unknown): Promise<{ status: number; body: any }> {
    const response = await send(method, path, body);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return { status: response.status, body: isJson ? await response.json() : await response.text() };
  }
  async function succeed(method: string, path: string, body?: unknown) {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  const get = (path: string) => succeed("GET", path);
  const post = (path: string, body?: unknown) => succeed("POST", path, body);
  const submit = async (event: EventRequest): Promise<string> => (await post("/simulate", event)).run_id;
  const status = (runId: string): Promise<RunStatus> => get(`/runs/${runId}/status`);
  /** Every event of a run, once it has finished. */
  const events = async (runId: string) => parseEventStream(await get(`/runs/${runId}/events`));
  const finished = (runId: string) => events(runId).then(() => status(runId));
  return {
    ...{ token, send, call, get, post, submit, status, events, finished },
    /** Posts an event and waits for its run to finish. */
    run: async (event: EventRequest) => finished(await submit(event)),
  };
}
export type GatewayClient = ReturnType<typeof gatewayClient>;

/** A client with a new token, which `admin` issues. */
export async function clientAs(url: string, admin: GatewayClient, request: TokenRequest) {
  return gatewayClient(url, (await admin.post("/tokens", request)).token);
}
