import type { SensitiveFlag } from "../../../../../src/contracts/change/change-profile.ts";
import { hostExecutor } from "../../../../../src/executors/host.ts";
import { learn } from "../../../../../src/tools/testing/learn/learn.ts";
import { selectTests } from "../../../../../src/tools/testing/select.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";
import { installRunners } from "../../../../support/runners.ts";

/** A repository whose tests were really run and recorded once, to plan many changes against. */
export async function learnedRepo(files: Record<string, string>) {
  const repo = tempRepo({ base: { ...files, ".gitignore": "node_modules\n" } });
  if ("package.json" in files) installRunners(repo.dir);
  const learned = await learn(await toolContext(repo), hostExecutor());

  async function planFor(change: Files, sensitive_flags: SensitiveFlag[] = []) {
    repo.git("checkout", "--quiet", "--detach", repo.baseSha);
    repo.commit(change);
    const plan = await selectTests(await toolContext(repo), { sensitive_flags });
    return { ...plan, ids: plan.selected.map((test) => test.test_id).sort() };
  }
  function edit(path: string, from: string, to: string) {
    if (!files[path]?.includes(from)) throw new Error(`${path} does not hold ${from}`);
    return { [path]: files[path].replace(from, to) };
  }
  return { repo, learned, planFor, edit };
}
