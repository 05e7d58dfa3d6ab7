import type { RunEvent } from "../../src/contracts/api/index.ts";
import { type Call, jsonHeaders, request, requestJson } from "../http.ts";
import type { Inputs } from "../inputs.ts";
import { bearerSource } from "./credentials.ts";

export interface GatewayClient {
  text(path: string): Promise<string>;
  /** A POST if there is a body. It is retried, so it must be safe to repeat. */
  json<Body>(path: string, body?: object): Promise<Body>;
  /** A stream's events after number `after`. Ends quietly when the connection does, for whatever reason. */
  events(path: string, after: number, signal: AbortSignal): AsyncGenerator<RunEvent>;
}

export function gatewayClient(gatewayUrl: string, inputs: Inputs): GatewayClient {
  const bearer = bearerSource(gatewayUrl, inputs);
  const at = (path: string): string => `${gatewayUrl}/api/v1${path}`;
  const call = async (body?: object): Promise<Call> => ({
    service: "The gateway",
    retryMs: inputs.retryMs,
    method: body ? "POST" : "GET",
    headers: jsonHeaders(await bearer()),
    body: body && JSON.stringify(body),
  });

  return {
    text: async (path) => (await request(at(path), await call())).toString(),
    json: async (path, body) => requestJson(at(path), await call(body)),
    async *events(path, after, signal) {
      try {
        const headers = { ...jsonHeaders(await bearer()), accept: "text/event-stream", "last-event-id": `${after}` };
        const { body } = await fetch(at(path), { headers, signal });
        if (!body) return;
        // `readline` would also end a line at U+2028, which JSON leaves as it is.
        let rest = "";
        for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
          const lines = (rest + chunk).split("\n");
          rest = lines.pop() ?? "";
          for (const line of lines) if (/^data: ?\{/.test(line)) yield JSON.parse(line.slice("data:".length));
        }
      } catch {
        // The caller next asks for the run's status, which reports a fault that lasts.
      }
    },
  };
}
