import type { Library } from "../../../analysis/library/schema.ts";
import { oncePer } from "../../../git/once-per.ts";
import { ruleFilesIn } from "../../change/rule-files.ts";
import type { ToolContext, Workspace } from "../../change/workspace.ts";
import { readTeamRules, type TeamRules } from "../team/read.ts";

const rulesOf = oncePer(({ repo, base, head }: Workspace, { inputs, environment }: ToolContext) =>
  readTeamRules(repo, inputs.rule_files ?? ruleFilesIn(inputs.mode === "audit" ? head : base), environment.configDir),
);

/** The rules that judge a change. They are never the change's own. */
export const teamRules = (context: ToolContext): Promise<TeamRules> => rulesOf(context.workspace, context);

/** The sound files, the operator's first. The review reports the others, and holds the change. */
export async function teamLibraries(context: ToolContext): Promise<Library[]> {
  return [...(await teamRules(context)).libraries.values()];
}
