import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packagePath } from "../../../src/config/package.ts";
import type { FakeGitHub } from "../../support/fake-github.ts";
import { gitIn, tempDir } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";

const NODE = process.env.NODE24 ?? (Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : "node24");
export const hasNode24 = available(NODE, "--version");
const METADATA = parse(readFileSync(packagePath("action/action.yml"), "utf8"));

export const CLEAN = { "README.md": "# Shop\n" };

export interface Step {
  event: string;
  payload: object;
  sha: string;
  with?: Record<string, string>;
  env?: NodeJS.ProcessEnv;
  workspace?: string;
  /** Where the Action was checked out. */
  root?: string;
}

/** What actions/checkout leaves: one commit, and no branch. */
export function shallowCheckout(github: FakeGitHub, sha: string) {
  const dir = tempDir();
  const git = gitIn(dir);
  git("init", "--quiet", "--template=");
  git("remote", "add", "origin", github.cloneUrl);
  git("fetch", "--quiet", "--depth=1", "origin", sha);
  git("checkout", "--quiet", "--detach", sha);
  return dir;
}

/** Starts the Action as the runner does. */
export function startStep(github: FakeGitHub, step: Step) {
  const payload = { repository: github.repository, sender: { login: "author-1" }, ...step.payload };
  const temp = tempDir({ "event.json": JSON.stringify(payload), output: "", summary: "" });
  const given: Step["with"] = { "github-token": github.workflowToken(), ...step.with };
  const inputs = Object.entries<any>(METADATA.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    given[name] ?? input.default ?? "",
  ]);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("ACTIONS_"))),
    ...Object.fromEntries(inputs),
    GITHUB_EVENT_NAME: step.event,
    GITHUB_EVENT_PATH: join(temp, "event.json"),
    GITHUB_SHA: step.sha,
    GITHUB_RUN_ID: "1001",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    GITHUB_WORKSPACE: step.workspace ?? tempDir(),
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: github.url,
    RUNNER_TEMP: temp,
    ...step.env,
  };
  const child = spawn(NODE, [join(step.root ?? packagePath(""), "action", METADATA.runs.main)], { env });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (log += text));
  const done = once(child, "close").then(([code]) => {
    const pairs = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
    return {
      code,
      log,
      /** The lines that the runner would obey. */
      commands: log.split(/\r\n|\r|\n/).filter((line) => /^\s*::|##\[/.test(line)),
      outputs: Object.fromEntries([...pairs].map(([, name, , value]) => [name, value])),
      summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8"),
    };
  });
  return { done, log: () => log };
}

export const runStep = (github: FakeGitHub, step: Step) => startStep(github, step).done;
