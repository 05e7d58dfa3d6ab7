import { randomBytes } from "node:crypto";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { HTTPException } from "hono/http-exception";
import type { ToolServer } from "../../addons/campaigns/ports.ts";
import type { AgentTool } from "../../contracts/api/agent-tool.ts";
import { ApiError } from "../api-error.ts";
import { limitBody } from "../body-limit.ts";
import type { Gateway } from "../gateway.ts";
import { listen } from "../listen.ts";
import { refuseMcpStream, serveMcp } from "../mcp/http.ts";

const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** On the worker's loopback, since that is where the turn's worktree is. The token ends with the server. */
export async function serveTools(gateway: Gateway, tools: AgentTool[]): Promise<ToolServer> {
  const token = randomBytes(32).toString("hex");
  const app = new Hono()
    .use(bearerAuth({ token }), limitBody(MAX_BODY_BYTES))
    .post("/mcp", (http) => serveMcp(http, gateway, { tools }))
    .get("/mcp", refuseMcpStream)
    .onError((error, http) => {
      if (error instanceof HTTPException) return error.getResponse();
      return error instanceof ApiError ? http.text(error.message, error.status) : http.text("The call failed.", 500);
    });
  const { url, close } = await listen(app, 0, "127.0.0.1");
  return { url: `${url}/mcp`, token, close: async () => void (await close(0)) };
}
