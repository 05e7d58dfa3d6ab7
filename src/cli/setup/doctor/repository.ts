import { counted } from "../../../contracts/common/wording.ts";
import { hostExecutor } from "../../../executors/host.ts";
import { defaultBranch } from "../../../git/refs.ts";
import type { Project } from "../../../languages/runners/runner.ts";
import { settingsFilesIn } from "../../../tools/change/settings.ts";
import type { ToolContext } from "../../../tools/change/workspace.ts";
import { type Checkout, openCheckout } from "../../../tools/testing/checkout/open.ts";
import { findMap } from "../../../tools/testing/learn/test-map.ts";
import { detectProjects } from "../../../tools/testing/projects.ts";
import { runSuite } from "../../../tools/testing/suite.ts";
import { type Diagnosis, diagnose } from "./diagnosis.ts";
import { examineRules } from "./rules.ts";

/** A failing test shows that the runner works just as well as a passing one. */
async function tryRunner(checkout: Checkout | undefined, project: Project): Promise<string> {
  const found = `${project.runner.name} in ${project.path}, ${counted(project.testFiles.length, "test file")}`;
  const [first] = project.testFiles;
  if (!checkout || !first || project.runner.takesIds === "never") return `${found} (not tried)`;
  const { problem, timedOut, cases } = await runSuite(checkout, project, { ids: [first] });
  const unloaded = cases.find(({ test_id, status }) => test_id === first && status === "error");
  const fault = timedOut
    ? "timed out"
    : (problem ?? (unloaded && `${first} does not load: ${unloaded.failure_message}`));
  if (fault) throw new Error(`${found}: ${fault}`);
  return `${found}; ${first} ran`;
}

/** `context` is an audit's: its head is the working tree, and its settings are those on disk. */
export async function* examineRepository(context: ToolContext, tryTests: boolean): AsyncGenerator<Diagnosis> {
  const { workspace, inputs, event, environment, signal } = context;
  const { repo, head } = workspace;
  const [file] = await settingsFilesIn(head);
  const settings = file ? `valid settings in ${file}` : "no settings file";
  yield { subject: "repository", level: "ok", words: `${repo.root}, with ${settings}` };
  const base = async (): Promise<string> => {
    if (repo.shallow) throw new Error("a shallow clone may lack it: run `git fetch --unshallow`");
    const main = await defaultBranch(repo);
    if (!main) throw new Error("no default branch was found, so `check` needs --base");
    return main.ref;
  };
  yield diagnose("base", base, "advice");
  yield* examineRules(context);

  const projects = await detectProjects(head, inputs.settings);
  if (projects.length === 0) {
    yield {
      subject: "tests",
      level: "advice",
      words: "no runner was found, so code cannot pass the first rung: set test_command",
    };
    return;
  }
  const harness = {
    repo,
    repoUrl: event.repo.url,
    settings: inputs.settings,
    environment,
    executor: hostExecutor(),
    signal,
  };
  const checkout = tryTests ? await openCheckout(harness, head) : undefined;
  for (const project of projects) yield diagnose("tests", () => tryRunner(checkout, project));
  const map = async (): Promise<string> => {
    const learned = await findMap({ ...context, workspace: { ...workspace, base: head } });
    if (!learned) throw new Error("none yet: `sentinel learn` lets a check run far fewer tests");
    return `learned at ${learned.commit.slice(0, 7)}`;
  };
  yield diagnose("test map", map, "advice");
}
