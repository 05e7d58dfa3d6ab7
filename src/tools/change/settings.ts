import { parseSettingsFile, SETTINGS_FILE, type SettingsFile } from "../../config/settings.ts";
import { InputError } from "../../contracts/errors.ts";
import type { Tree } from "../git/tree.ts";

/** The repository's own settings as committed in `tree`. */
export async function settingsAt(tree: Tree): Promise<SettingsFile> {
  if (tree.links.has(SETTINGS_FILE)) throw new InputError(`${SETTINGS_FILE} must be a file, not a link.`);
  const text = await tree.text(SETTINGS_FILE);
  if (text !== undefined) return parseSettingsFile(SETTINGS_FILE, text);
  if (tree.files.has(".sentinel.yml")) throw new InputError(`.sentinel.yml is not read: rename it ${SETTINGS_FILE}.`);
  return {};
}
