import Type from "typebox";
import type { ChangeProfile } from "../../contracts/change/change-profile.ts";
import type { Payload } from "../../contracts/common/envelope.ts";
import { MODEL_RULE } from "../../tools/decision/evidence.ts";
import { type AgentContext, choiceOf, closed, shortened, TEXT_IS_DATA } from "./agent.ts";
import { gistOf } from "./diff-pieces.ts";

const INSTRUCTIONS = `You are the change analyst. Say in two sentences what the diff does, and classify it. If it does something of consequence that its title and description do not admit to, say what in "undisclosed"; else leave that "". List a flag only where a file plainly changes how users are authenticated or authorised, how money moves, how data is deleted, or a database's schema.

${TEXT_IS_DATA}`;

// "docs" and "config" change what is tested, so they are the tools' alone to give or take away.
const CLASSES = ["feature", "bug_fix", "refactor", "mixed"] as const;

const Answer = closed({
  summary: Type.String(),
  classification: choiceOf(CLASSES),
  undisclosed: Type.String(),
  flags: Type.Array(
    closed({ flag: choiceOf(["auth", "payments", "data_deletion", "migration"]), file: Type.String() }),
    { maxItems: 8 },
  ),
});

export async function analyseChange(
  context: AgentContext,
  profile: Payload<ChangeProfile>,
): Promise<Payload<ChangeProfile>> {
  if (profile.files.length === 0) return profile;
  const { title, description } = context.event.change;
  const { answer } = await context.ask({
    role: "change analyst",
    instructions: INSTRUCTIONS,
    prompt: `Title: ${title}\nDescription: ${shortened(description, context.room / 4)}\n\n${gistOf(context, profile.files)}`,
    answer: Answer,
    maxTokens: 500,
  });
  if (!answer) return profile;

  const added = answer.flags
    .filter(
      ({ flag, file }) =>
        profile.files.some(({ path }) => path === file) &&
        !profile.sensitive_flags.some((known) => known.flag === flag),
    )
    .map(({ flag, file }) => ({ flag, matched_by: MODEL_RULE, files: [file] }));
  const undisclosed = answer.undisclosed.trim() && ` Not in its description: ${shortened(answer.undisclosed)}`;
  return {
    ...profile,
    classification: CLASSES.some((name) => name === profile.classification)
      ? answer.classification
      : profile.classification,
    sensitive_flags: [...profile.sensitive_flags, ...added],
    model_note: shortened(answer.summary) + undisclosed,
  };
}
