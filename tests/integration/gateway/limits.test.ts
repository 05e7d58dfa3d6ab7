import { randomBytes, randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { merged } from "../../support/gateway/changes.ts";
import { eventFor, sharedGateway } from "../../support/gateway.ts";
import { loopback } from "../../support/loopback.ts";

const limits = { GW_MAX_BODY_BYTES: "4000", GW_RATE_LIMIT: "200", GW_MAX_QUEUE_DEPTH: "2", GW_MAX_CLONE_MB: "1" };
const served = sharedGateway({ env: limits });

const error = (status: number, code: string, message: string | RegExp = "") => ({
  status,
  body: { error: { code, message: expect.stringMatching(message), details: expect.any(Object) } },
});
const anyRepo = { dir: "/", baseSha: "a".repeat(40), headSha: "b".repeat(40) };
const eventAt = (url: string) => ({ ...eventFor(anyRepo), repo: { url, name: randomUUID(), default_branch: "main" } });

test("bad requests get a 4xx that names the cause and does not repeat the body", async () => {
  const { call } = await served.as("admin");
  const event = eventFor(merged());
  const post = (body: unknown) => call("POST", "/simulate", body);
  expect(await post("{ my-secret")).toMatchObject(error(400, "invalid_json", /^(?!.*my-secret)/));
  expect(await post([])).toMatchObject(error(400, "invalid_request"));
  expect(await post({ ...event, change: { ...event.change, head_sha: "--all" } })).toMatchObject(
    error(400, "invalid_request", "change.head_sha"),
  );
  expect(await post({ ...event, colour: "red" })).toMatchObject(
    error(400, "invalid_request", "colour is an unknown key"),
  );
  expect(await post({ ...event, repo: { ...event.repo, name: " " } })).toMatchObject(
    error(400, "invalid_request", "repo.name"),
  );
  expect(await post(eventAt("/not/on/the/list"))).toMatchObject(error(403, "repo_not_allowed"));
  expect(await post(eventAt("ext::true"))).toMatchObject(error(400, "invalid_request", "repo.url"));
  for (const query of ["page=0", "page=x", "per_page=1000", "band=purple", "q=%00", "constructor=1"]) {
    expect(await call("GET", `/runs?${query}`)).toMatchObject(error(400, "invalid_request"));
  }
  for (const path of ["/runs/nope", `/runs/${randomUUID()}`, `/runs/${randomUUID()}/events`, "/nothing"]) {
    expect(await call("GET", path)).toMatchObject(error(404, "not_found"));
  }
  expect((await call("GET", "/runs")).body.total).toBe(0);
});

test("a body over the limit is refused, whether or not its length is declared", async () => {
  const { admin, url } = served;
  const body = JSON.stringify({ padding: "x".repeat(5000) });
  expect(await admin.call("POST", "/simulate", body)).toMatchObject(error(413, "body_too_large", "4000 bytes"));
  const headers = { Authorization: `Bearer ${admin.token}` };
  const chunked = (text: string) =>
    fetch(`${url}/api/v1/tokens`, { method: "POST", headers, body: new Blob([text]).stream(), duplex: "half" });
  expect((await chunked(body)).status).toBe(413);
  expect((await chunked(JSON.stringify({ name: "small", role: "viewer" }))).status).toBe(201);
});

test("a caller over the rate limit is told when to return, and others go on", async () => {
  const eager = await served.as("viewer");
  // Twice the limit, in case a minute ends meanwhile.
  let response = await eager.send("GET", "/whoami");
  for (let count = 0; count < 401 && response.ok; count++) {
    await response.text();
    response = await eager.send("GET", "/whoami");
  }
  expect(response.status).toBe(429);
  expect(Number(response.headers.get("Retry-After"))).toBeGreaterThan(0);
  expect((await served.admin.call("GET", "/whoami")).status).toBe(200);
});

test("a full queue refuses new events, but still answers for those that it has", async () => {
  const { admin } = served;
  const silent = await loopback(() => new Promise(() => {}));
  const events = [1, 2, 3].map((number) => eventAt(`${silent.url}/${number}.git`));
  const queued = [await admin.submit(events[0]!), await admin.submit(events[1]!)];
  expect(await admin.call("POST", "/simulate", events[2])).toMatchObject(error(429, "queue_full"));
  expect(await admin.submit(events[0]!)).toBe(queued[0]);
  for (const runId of queued) await admin.post(`/runs/${runId}/stop`);
});

test("a clone that is too slow or too large fails its run, and leaves nothing", async () => {
  const { admin, gateway, dataDir } = served;
  const large = await admin.run(eventFor(merged({ "noise.bin": randomBytes(1_200_000) })));
  expect((await admin.get(`/runs/${large.run_id}`)).stage_failures).toEqual([
    { stage: "clone", kind: "error", message: "The repository is larger than the limit of 1 MB (GW_MAX_CLONE_MB)." },
  ]);
  expect(readdirSync(join(dataDir, "mirrors"))).toEqual([]);

  gateway.config.limits.cloneSeconds = 1;
  const silent = await loopback(() => new Promise(() => {}));
  const slow = await admin.run(eventAt(`${silent.url}/shop.git`));
  gateway.config.limits.cloneSeconds = 600;
  expect(slow).toMatchObject({ state: "failed", note: expect.stringContaining("limit of 1 s") });
});

test("a redirect is not followed, and a remote that keeps failing is tried three times", async () => {
  const elsewhere = await loopback(() => ({ status: 404 }));
  const moved = await loopback(({ url }) => ({
    status: 302,
    headers: { location: elsewhere.url + url.pathname + url.search },
  }));
  const runId = await served.admin.submit(eventAt(`${moved.url}/shop.git`));
  expect(await served.admin.finished(runId)).toMatchObject({ state: "failed", note: expect.stringContaining("302") });
  expect([moved.requests.length, elsewhere.requests.length]).toEqual([3, 0]);
});
