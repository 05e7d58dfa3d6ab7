import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { ACTION_PLACEHOLDER, WORKFLOW_PATH, workflowTemplate } from "../../../src/cli/setup/workflow-template.ts";
import { packagePath } from "../../../src/config/package.ts";
import { profileChange } from "../../../src/tools/change/profile.ts";
import { toolContext } from "../../support/context.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";

const EXAMPLES = packagePath("action/examples");

/** Pointed at a local copy of the Action, actionlint also checks the inputs and outputs that a workflow uses. */
function lint(workflow: string) {
  const { dir } = tempRepo({ base: { [WORKFLOW_PATH]: workflow.replaceAll(ACTION_PLACEHOLDER, "./action") } });
  cpSync(packagePath("action"), join(dir, "action"), { recursive: true });
  const { status, stdout, stderr } = spawnSync("actionlint", ["-no-color"], { cwd: dir, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

describe.skipIf(!available("actionlint", "-version"))("actionlint", () => {
  it.each(readdirSync(EXAMPLES))("passes the example %s", (name) => {
    expect(lint(readFileSync(join(EXAMPLES, name), "utf8"))).toEqual({ status: 0, output: "" });
  });

  it.each(["main", "release/1.x", "c++"])("passes the workflow that init writes for the branch %s", (defaultBranch) => {
    expect(lint(workflowTemplate({ defaultBranch }))).toEqual({ status: 0, output: "" });
  });

  it("would notice an input that the Action lacks", () => {
    const workflow = workflowTemplate({ defaultBranch: "main" }).replace("fail-on", "fail-if");
    expect(lint(workflow).output).toContain('"fail-if" is not defined');
  });
});

it("the example deploy job deploys on its first attempt alone", () => {
  const { steps } = parse(readFileSync(join(EXAMPLES, "deploy.yml"), "utf8")).jobs.deploy;
  const script = steps.flatMap(({ run }: { run?: string }) => run ?? []).join("\n");
  const cwd = tempDir();
  writeFileSync(join(cwd, "deploy.sh"), '#!/bin/sh\necho "Deployed to $1"\n', { mode: 0o755 });
  const attempt = (GITHUB_RUN_ATTEMPT: string) => {
    const env = { ...process.env, GITHUB_RUN_ATTEMPT, TARGET: "qa" };
    const { status, stdout } = spawnSync("bash", ["-ec", script], { cwd, env, encoding: "utf8" });
    return { status, deployed: stdout.includes("Deployed to qa") };
  };
  expect(attempt("1")).toEqual({ status: 0, deployed: true });
  expect(attempt("2")).toEqual({ status: 1, deployed: false });
});

describe("the workflow that init writes", () => {
  it("only reports", () => {
    const { steps } = parse(workflowTemplate({ action: "acme/sentinel/action@v1", defaultBranch: "main" })).jobs
      .sentinel;
    expect(steps.at(-1)).toEqual({ uses: "acme/sentinel/action@v1", with: { "fail-on": "never" } });
  });

  it("is known as part of the gate, whatever the Action's repository is called", async () => {
    const workflow = workflowTemplate({ action: "acme/gate/action@v1", defaultBranch: "main" });
    const repo = tempRepo({ base: { [WORKFLOW_PATH]: workflow }, head: { [WORKFLOW_PATH]: null } });
    expect((await profileChange(await toolContext(repo))).gate_files).toEqual([WORKFLOW_PATH]);
  });

  it("refuses a location that uses: would not take", () => {
    expect(() => workflowTemplate({ action: "acme/sentinel\nrun: x", defaultBranch: "main" })).toThrow(/OWNER\/REPO/);
  });
});
