import type { ProjectSettings, Settings } from "../../../contracts/settings/settings.ts";
import { MASK, maskShapes } from "./masker.ts";
import { secretsOfVariable } from "./within-reach.ts";

type Commands = Pick<ProjectSettings, "setup" | "test_command">;

const maskedCommands = ({ setup, test_command }: Commands): Commands => ({
  ...(setup && { setup: maskShapes(setup) }),
  ...(test_command && { test_command: maskShapes(test_command) }),
});

function maskedProject(project: ProjectSettings): ProjectSettings {
  const variables = Object.entries(project.env ?? {}).map(([name, value]) => [
    name,
    secretsOfVariable(name, `${value}`).length > 0 ? MASK : value,
  ]);
  return { ...project, ...maskedCommands(project), ...(project.env && { env: Object.fromEntries(variables) }) };
}

/** Settings as a run document shows them. No verdict depends on the credentials that they give to tests. */
export function maskedSettings(settings: Settings): Settings {
  return { ...settings, ...maskedCommands(settings), projects: settings.projects.map(maskedProject) };
}
