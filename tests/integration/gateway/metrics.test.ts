import { expect, test } from "vitest";
import { sharedGateway } from "../../support/gateway.ts";

const served = sharedGateway({ metricsPort: 0 });
const GAUGE = /^sentinel_queue_depth 0$/m;

test("the gateway's own port shows metrics only to a reader of every repository", async () => {
  const read = (token = "") => fetch(`${served.url}/metrics`, { headers: { Authorization: `Bearer ${token}` } });
  expect((await fetch(`${served.url}/metrics`)).status).toBe(401);
  expect((await read("guess")).status).toBe(401);
  expect((await read((await served.as("submitter")).token)).status).toBe(403);
  expect((await read((await served.as("viewer", { repos: ["acme/*"] })).token)).status).toBe(403);
  expect(await (await read((await served.as("viewer")).token)).text()).toMatch(GAUGE);
});

test("the metrics port asks for no token, and serves nothing else", async () => {
  expect(await (await fetch(`${served.metricsUrl}/metrics`)).text()).toMatch(GAUGE);
  const headers = { Authorization: `Bearer ${served.admin.token}` };
  for (const path of ["/", "/api/v1/runs", "/openapi.json"]) {
    expect((await fetch(`${served.metricsUrl}${path}`, { headers })).status).toBe(404);
  }
});
