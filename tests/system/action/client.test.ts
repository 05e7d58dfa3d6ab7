import { expect, test } from "vitest";
import { gatewayClient } from "../../../action/gateway/client.ts";
import type { Inputs } from "../../../action/inputs.ts";
import { loopback } from "../../support/loopback.ts";

test("reads events that hold Unicode line separators or outgrow a chunk", async () => {
  const sent = [{ detail: "a\u2028b\u2029c" }, { detail: "é".repeat(200_000) }];
  const { url } = await loopback(() => ({ body: sent.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") }));
  const client = gatewayClient(url, { token: "token" } as Inputs);
  const received = [];
  for await (const event of client.events("/runs/1/events", 0, new AbortController().signal)) received.push(event);
  expect(received).toEqual(sent);
});
