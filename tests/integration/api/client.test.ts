import { expect, test } from "vitest";
import { check, createClient, RunDocument, validated } from "../../../src/api/index.ts";
import { gateEdit, merged, proposed } from "../../support/gateway/changes.ts";
import { eventFor, testGateway } from "../../support/gateway.ts";
import { loopback } from "../../support/loopback.ts";
import { tempDir } from "../../support/repo.ts";

test("check resolves with the run document, and rejects where it cannot run", async () => {
  const stages: string[] = [];
  const document = await check({ dir: proposed(gateEdit()).dir, onProgress: ({ stage }) => stages.push(stage) });
  expect([validated(RunDocument, document, "The run").decision?.decision, stages.at(-1)]).toEqual(["escalate", "gate"]);
  await expect(check({ dir: tempDir() })).rejects.toThrow("is not a git repository");
});

test("the client takes a change through a real gateway to its approval", async () => {
  const { url, admin, as } = await testGateway();
  const client = createClient({ url: `${url}/`, token: admin.token });
  const runId = await client.submit(eventFor(merged(gateEdit()), { branch: "main" }));
  const outcome = client.wait(runId, { until: "outcome" });
  const { approval } = await client.wait(runId);
  expect((await client.run(runId)).decision?.decision).toBe("escalate");
  const refused = { name: "GatewayError", status: 403, code: "own_change" };
  await expect(client.vote(approval!.id, { action: "approve" })).rejects.toMatchObject(refused);
  await createClient({ url, token: (await as("approver")).token }).vote(approval!.id, { action: "approve" });
  expect((await outcome).outcome).toBe("cleared");
  expect((await client.runs({ outcome: "cleared", repo: undefined })).total).toBe(1);
});

test("the client goes on from its last event, and repeats only what is safe to", async () => {
  const event = (seq: number, state: string) => `data: ${JSON.stringify({ seq, type: "state_change", state })}\n\n`;
  const stream = (body: string) => ({ headers: { "content-type": "text/event-stream" }, body });
  const answers = [
    stream(`${event(1, "received")}data: {"seq":2,`),
    "hang up",
    { status: 503 },
    stream(event(2, "done")),
  ];
  const proxy = await loopback(() => (answers.shift() as any) ?? { status: 502 });
  const client = createClient({ url: proxy.url, token: "token" });
  const seen = [];
  for await (const { seq } of client.events("run")) seen.push(seq);
  expect(seen).toEqual([1, 2]);
  await expect(client.request("POST", "/tokens", {})).rejects.toMatchObject({ status: 502, code: "unexpected" });
  expect(proxy.requests.map(({ url }) => url.searchParams.get("after"))).toEqual(["0", "1", "1", "1", null]);
});
