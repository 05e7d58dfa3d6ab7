import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { readModelConfig } from "../../src/config/model.ts";

export interface ModelRequest {
  model: string;
  messages: { role: string; content: string }[];
  tools?: { function: { name: string } }[];
  response_format?: { json_schema: { strict: boolean; schema: any } };
  authorization?: string;
}

export type ModelReply =
  | { answer: unknown }
  | { text: string; finish?: string; refusal?: string }
  | { calls: [name: string, args: unknown][] }
  | { status: number; error: string; headers?: Record<string, string> }
  | "hang";

function completion(reply: Exclude<ModelReply, "hang" | { status: number }>, request: ModelRequest) {
  const tool_calls =
    "calls" in reply
      ? reply.calls.map(([name, args], index) => ({
          id: `call_${index}`,
          type: "function",
          function: { name, arguments: JSON.stringify(args) },
        }))
      : undefined;
  const content = "answer" in reply ? JSON.stringify(reply.answer) : "text" in reply ? reply.text : null;
  const message = { role: "assistant", content, tool_calls, refusal: "refusal" in reply ? reply.refusal : null };
  const finish_reason = "finish" in reply ? reply.finish : tool_calls ? "tool_calls" : "stop";
  const prompt_tokens = Math.ceil(JSON.stringify(request.messages).length / 4);
  const usage = { prompt_tokens, completion_tokens: 20, total_tokens: prompt_tokens + 20 };
  return {
    id: "c",
    object: "chat.completion",
    model: request.model,
    choices: [{ index: 0, message, finish_reason }],
    usage,
  };
}

/** A chat completions endpoint on loopback that answers as `script` says. */
export async function modelServer(
  script: (request: ModelRequest, count: number) => ModelReply | Promise<ModelReply>,
  variables: NodeJS.ProcessEnv = {},
) {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const request = { ...((await json(incoming)) as ModelRequest), authorization: incoming.headers.authorization };
    const reply = await script(request, requests.push(request));
    if (reply === "hang") return;
    const failed = "status" in reply;
    response.writeHead(failed ? reply.status : 200, {
      "content-type": "application/json",
      ...(failed && reply.headers),
    });
    response.end(JSON.stringify(failed ? { error: { message: reply.error } } : completion(reply, request)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const env = {
    MODEL_NAME: "main",
    MODEL_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    ...variables,
  };
  return { requests, env, config: readModelConfig(env)! };
}
