import { join } from "node:path/posix";
import { SKIP } from "../../../languages/packages/dependency.ts";
import { foldersDownTo } from "../../../languages/packages/registries.ts";
import { USER_REGISTRIES, type UserRegistries } from "../../../languages/packages/user-settings.ts";
import type { ToolContext } from "../../change/workspace.ts";
import type { Arrival } from "./changes.ts";

/**
 * Marks the names that the user's own settings make private.
 * A package that its file shows to come from a public registry stays public.
 */
export async function withUserRegistries(
  { environment, workspace: { repo } }: ToolContext,
  arrivals: Arrival[],
): Promise<Arrival[]> {
  const { userSettings } = environment;
  if (!userSettings) return arrivals;
  const byFile = new Map<string, UserRegistries | undefined>();
  const marked: Arrival[] = [];
  for (const { dependency, earlier } of arrivals) {
    const { file, ecosystem, name, skip, registry } = dependency;
    if (!byFile.has(file)) {
      const folders = repo.bare ? [] : foldersDownTo(file).map((folder) => join(repo.root, folder));
      byFile.set(file, await USER_REGISTRIES[ecosystem]?.(userSettings, folders));
    }
    const user = byFile.get(file);
    const confidential = dependency.confidential ?? (user?.mirrored && registry === undefined ? "mirror" : undefined);
    const isPrivate = (!skip || skip === SKIP.range) && user?.isPrivate(name);
    marked.push({
      dependency: { ...dependency, confidential, skip: isPrivate ? SKIP.private : skip },
      earlier,
    });
  }
  return marked;
}
