import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sentinel } from "../../../support/cli.ts";
import { eventFor, serveProcess } from "../../../support/gateway.ts";
import { hasPostgres, migratedDatabase } from "../../../support/postgres.ts";
import { type Behaviour, reports, toolHost } from "../../../support/registry/support.ts";
import { tempDir, tempRepo } from "../../../support/repo.ts";

test.skipIf(!hasPostgres())("a tool earns its place in a run, keeps it, loses it and regains it", async () => {
  const host = await toolHost();
  onTestFinished(host.close);
  const env = { SENTINEL_CONFIG_DIR: host.configDir, DATABASE_URL: await migratedDatabase() };
  const { url, admin, as } = await serveProcess(tempDir(), { env });
  const author = await as("tool_author");
  const tool = (token: string, ...args: string[]) =>
    sentinel(["tool", ...args], { env: { SENTINEL_URL: url, SENTINEL_TOKEN: token } });
  const serve = (label: string, behaviour: Behaviour) => host.tool(label, behaviour, { capability: "danger-review" });
  const push = (label: string, behaviour: Behaviour) =>
    tool(author.token, "push", join(tempDir({ "tool.json": JSON.stringify(serve(label, behaviour)) }), "tool.json"));
  const repo = tempRepo({
    base: { ".sentinel.yaml": "review_tools:\n  - { tool: watchdog, required: true }\n" },
    head: { "app.py": "danger()\n" },
  });
  const run = async () => admin.get(`/runs/${(await admin.run(eventFor(repo))).run_id}`);
  const byTheGoodOne = {
    review_report: { findings: [{ file: "app.py", rule: "watchdog/danger", tool: "watchdog@1.0.0" }] },
    stage_failures: [],
    decision: { decision: "promote" },
  };

  const good = await push("watchdog@1.0.0", reports(/danger/));
  expect(good).toMatchObject({ code: 0, stderr: "" });
  expect(good.stdout).toMatch(/pending at reliability 0.*✓ call.*✓ clean.*watchdog@1.0.0 is eligible/s);
  expect(await run()).toMatchObject(byTheGoodOne);

  const worse = await push("watchdog@1.1.0", reports(/danger|x/));
  expect(worse.code).toBe(1);
  expect(worse.stdout).toMatch(/✗ clean \(.*\) wrongly reported danger at a.py:1\n.*watchdog@1.1.0 is gated/);
  expect(await run()).toMatchObject(byTheGoodOne);

  serve("watchdog@1.0.0", () => "Looks fine to me!");
  const broken = await run();
  expect(broken.stage_failures).toMatchObject([
    { stage: "reviewer", message: expect.stringContaining("is not JSON. Its circuit is now broken.") },
  ]);
  expect(broken.decision).toMatchObject({ decision: "hold", guards: [{ id: "incomplete" }] });
  expect((await admin.get("/tool-violations")).items).toMatchObject([{ run_id: broken.run_id, stage: "output" }]);
  const call = await author.call("POST", "/tools/call", { name: "watchdog", version: "1.0.0", input: { files: [] } });
  expect(call.status).toBe(503);

  serve("watchdog@1.0.0", reports(/danger/));
  expect(await tool(admin.token, "reset", "watchdog@1.0.0")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("✓ call"),
  });
  expect(await run()).toMatchObject(byTheGoodOne);
});
