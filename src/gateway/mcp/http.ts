import type { Context } from "hono";
import { ApiError } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import type { ToolSet } from "./server.ts";

/** The protocol requires this, so that no web page can reach a server on its reader's network. */
function refuseOtherOrigins({ req }: Context): void {
  const origin = req.header("Origin");
  if (origin === undefined || (URL.canParse(origin) && new URL(origin).host === req.header("Host"))) return;
  throw new ApiError(403, "foreign_origin", "MCP does not answer a page of another origin.");
}

/**
 * Answers one POST of MCP's Streamable HTTP, for a caller whom the route has already let in. Nothing is kept between
 * requests, so any gateway may answer the next.
 */
export async function serveMcp(http: Context, { log }: Gateway, toolSet: ToolSet): Promise<Response> {
  refuseOtherOrigins(http);
  const [{ createMcpHandler }, { mcpServer }] = await Promise.all([
    import("@modelcontextprotocol/server"),
    import("./server.ts"),
  ]);
  const request_id = http.get("requestId");
  const explain = (error: unknown): string => {
    log.error({ component: "mcp", request_id, error }, "A tool failed.");
    return `The gateway could not answer; see request ${request_id} in its log.`;
  };
  const { method, url, raw } = http.req;
  // The SDK copies the request in a way that the Node adapter's requests do not allow.
  const request = new Request(url, { method, headers: raw.headers, body: await http.req.text(), signal: raw.signal });
  return createMcpHandler(() => mcpServer(toolSet, explain)).fetch(request);
}

/** Clients open a GET for messages that the server starts. There are none, and the protocol says so with a 405. */
export function refuseMcpStream(http: Context): never {
  http.header("Allow", "POST");
  throw new ApiError(405, "method_not_allowed", "Send MCP requests with POST.");
}
