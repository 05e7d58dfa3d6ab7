import { expect, it } from "vitest";
import { fakeGitHub, SLUG } from "../../../support/fake-github.ts";
import { eventFor, eventually, serveProcess } from "../../../support/gateway.ts";
import { hasPostgres, migratedDatabase } from "../../../support/postgres.ts";
import { tempDir, tempRepo } from "../../../support/repo.ts";

it.runIf(hasPostgres())("does not dispatch again when the gateway is killed before GitHub's reply", async () => {
  const github = await fakeGitHub();
  const repo = tempRepo({ base: { ".sentinel.yaml": "deploy_workflow: deploy.yml\n" } });
  const headSha = repo.commit({ "notes.md": "One\n" });
  github.host(repo);
  github.failNext(/dispatches/, new Promise(() => {}), { afterActing: true });
  const [dataDir, env] = [tempDir(), { ...github.env, DATABASE_URL: await migratedDatabase(), GW_LEASE_SECONDS: "2" }];

  const first = await serveProcess(dataDir, { env });
  await first.admin.post("/deployments", { repo: SLUG, env: "test", commit: repo.baseSha });
  const event = eventFor({ ...repo, headSha }, { branch: "main" });
  const runId = await first.admin.submit({ ...event, repo: { ...event.repo, url: github.cloneUrl, name: SLUG } });
  await eventually(() => github.dispatches.length > 0);
  await first.kill("SIGKILL");

  const { admin } = await serveProcess(dataDir, { env });
  const deployment = async () => (await admin.status(runId)).deployment!.status;
  await eventually(async () => (await deployment()) !== "pending");
  expect([await deployment(), github.dispatches.length]).toEqual(["dispatched", 1]);
});
