import Type from "typebox";
import type { ChangeProfile } from "../../contracts/change/change-profile.ts";
import type { Payload } from "../../contracts/common/envelope.ts";
import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { SelectedTest, TestPlan } from "../../contracts/testing/test-plan.ts";
import { projectsOfChange } from "../../tools/testing/projects.ts";
import { type AgentContext, closed, shortened, TEXT_IS_DATA } from "./agent.ts";
import { gistOf } from "./diff-pieces.ts";

const INSTRUCTIONS = `You choose tests. Those that import or are known to execute the changed code will run already. From the other test files listed, add only those that this change could break by a way that imports do not show, such as a route, a command or a shared file. Usually there are none.

${TEXT_IS_DATA}`;

const Answer = closed({ add: Type.Array(closed({ file: Type.String(), reason: Type.String() }), { maxItems: 10 }) });

/** It can only add whole test files that exist and were not chosen. */
export async function addTests(
  context: AgentContext,
  profile: ChangeProfile,
  plan: Payload<TestPlan>,
): Promise<Payload<TestPlan>> {
  if (plan.run_all || profile.classification === "docs" || !context.inputs.run_tests) return plan;
  const chosen = new Set(plan.selected.map(({ test_id }) => testFileOf(test_id)));
  const others = new Set(
    (await projectsOfChange(context)).flatMap(({ testFiles }) => testFiles).filter((path) => !chosen.has(path)),
  );
  if (others.size === 0) return plan;
  const { answer } = await context.ask({
    role: "test selector",
    instructions: INSTRUCTIONS,
    prompt: `${gistOf(context, profile.files)}\n\nOther test files:\n${shortened([...others].join("\n"), context.room / 2)}`,
    answer: Answer,
    light: true,
    maxTokens: 500,
  });
  const added = (answer?.add ?? [])
    .filter(({ file }) => others.delete(file))
    .map(
      ({ file, reason }): SelectedTest => ({
        test_id: file,
        reason: shortened(reason, 200),
        mapping_source: "llm_added",
      }),
    );
  return { ...plan, selected: [...plan.selected, ...added] };
}
