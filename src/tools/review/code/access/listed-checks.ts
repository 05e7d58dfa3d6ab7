import { patternTable } from "../../../../analysis/engine/patterns.ts";
import { lastSegment } from "../../../../analysis/ir.ts";
import { builtInLibraries } from "../../../../languages/libraries.ts";
import { oncePerText } from "../../../../languages/memo.ts";
import type { ToolContext } from "../../../change/workspace.ts";
import { teamLibraries } from "../team-rules.ts";
import type { IsListed } from "./guarded.ts";

/** The `access_checks` that count in each language. Imports are not resolved here, so only a name's last part is compared. */
export async function listedChecks(context: ToolContext): Promise<(language: string) => IsListed> {
  const own = await teamLibraries(context);
  return oncePerText((id: string): IsListed => {
    const libraries = [...own.filter(({ language }) => language === id), ...builtInLibraries(id)];
    const names = libraries.flatMap(({ access_checks = [] }) => access_checks.flatMap((each) => each.split(/\s+/)));
    const table = patternTable(names.map((name) => [lastSegment(name).replace(/^@/, ""), true]));
    return (name) => table(lastSegment(name)).length > 0;
  });
}
