import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import Type from "typebox";
import { expect, onTestFinished, test } from "vitest";
import { agentTool } from "../../../../src/contracts/api/agent-tool.ts";
import { InputError } from "../../../../src/contracts/common/errors.ts";
import { serveMcp } from "../../../../src/gateway/mcp/http.ts";
import { mcpClient, overHttp, textOf } from "../../../support/mcp.ts";

const halve = agentTool({
  name: "halve",
  description: "Halves an even number.",
  input: Type.Object({ number: Type.Integer() }, { additionalProperties: false }),
  async run({ number }, { progress }) {
    if (number < 0) throw new Error("a detail of the server's");
    if (number % 2) throw new InputError("That is odd.");
    progress("halving");
    return { half: number / 2 };
  },
});

test.each(["legacy", "auto"] as const)("serves tools to a client that negotiates the %s way", async (mode) => {
  const logged: unknown[] = [];
  const gateway: any = { log: { error: (fields: unknown) => logged.push(fields) } };
  const app = new Hono().post("/", (http) => serveMcp(http, gateway, { tools: [halve] }));
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as any).port}/`;
  const client = await mcpClient(overHttp(url, "any"), { versionNegotiation: { mode } });

  expect((await client.listTools()).tools).toMatchObject([{ name: "halve", inputSchema: { required: ["number"] } }]);
  const steps: unknown[] = [];
  const call = (number: unknown) =>
    client.callTool({ name: "halve", arguments: { number } }, { onprogress: ({ message }) => steps.push(message) });
  expect((await call(4)).structuredContent).toEqual({ half: 2 });
  expect(steps).toEqual(["halving"]);
  expect(await call(3)).toMatchObject({ isError: true, content: [{ text: "That is odd." }] });
  expect(textOf(await call("4"))).toContain("number must be a whole number");
  expect(textOf(await call(-2))).toMatch(/^The gateway could not answer/);
  expect(logged).toHaveLength(1);
});
