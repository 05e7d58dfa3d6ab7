import { counted, listed } from "../../../contracts/common/wording.ts";
import type { ToolContext } from "../../../tools/change/workspace.ts";
import { rulesOnDisk } from "../../rules/own.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** Says nothing where a team has no rules of its own. */
export async function* examineRules({ workspace, environment }: ToolContext): AsyncGenerator<Diagnosis> {
  const { libraries, faults } = await rulesOnDisk(workspace.repo, workspace.head, environment.configDir);
  for (const { message } of faults) yield { subject: "rules", level: "problem", words: message };
  if (libraries.size === 0) return;
  const files = `${counted(libraries.size, "valid file")}: ${listed([...libraries.keys()])}`;
  yield { subject: "rules", level: "ok", words: `${files}; \`sentinel rules test\` runs their examples` };
}
