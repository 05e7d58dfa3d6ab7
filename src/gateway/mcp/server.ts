import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  type jsonSchemaValidator,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type Type from "typebox";
import { VERSION } from "../../config/package.ts";
import type { AgentTool } from "../../contracts/api/agent-tool.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { formatViolation, violationOf } from "../../contracts/common/validate.ts";
import { ApiError } from "../api-error.ts";

export interface ToolSet {
  tools: AgentTool[];
  /** Told to the agent when it connects. */
  instructions?: string;
}

/** What the agent is told of an error that is not its own fault. */
export type ExplainFault = (error: unknown) => string;

/** Arguments are refused in the words that the HTTP API uses. */
const VALIDATOR: jsonSchemaValidator = {
  getValidator: (schema) => (input) => {
    const violation = violationOf(schema as Type.TSchema, input);
    return violation
      ? { valid: false, data: undefined, errorMessage: formatViolation(violation) }
      : { valid: true, data: input as never, errorMessage: undefined };
  },
};

const saying = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

async function answer(
  tool: AgentTool,
  args: unknown,
  { mcpReq }: ServerContext,
  explain: ExplainFault,
): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken;
  let steps = 0;
  const progress = (message: string): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++steps, message };
    // An agent that has left also aborts the call.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  try {
    const result = await tool.run(args as never, { signal: mcpReq.signal, progress });
    if (typeof result === "string") return saying(result);
    return { ...saying(JSON.stringify(result)), ...(!Array.isArray(result) && { structuredContent: { ...result } }) };
  } catch (error) {
    mcpReq.signal.throwIfAborted();
    const refusal = error instanceof InputError || error instanceof ApiError;
    return { ...saying(refusal ? error.message : explain(error)), isError: true };
  }
}

export function mcpServer({ tools, instructions }: ToolSet, explain: ExplainFault): McpServer {
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: "sentinel", version: VERSION }, { instructions, capabilities });
  for (const tool of tools) {
    const inputSchema = fromJsonSchema(tool.input as JsonSchemaType, VALIDATOR);
    const config = {
      description: tool.description,
      inputSchema,
      annotations: { readOnlyHint: tool.readOnly ?? false },
    };
    server.registerTool(tool.name, config, (args, context) => answer(tool, args, context, explain));
  }
  return server;
}
