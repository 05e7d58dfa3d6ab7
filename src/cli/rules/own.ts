import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readEnvironment } from "../../config/environment.ts";
import { RULE_FILE_NAME } from "../../config/operator-rules.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { readTree, type Tree } from "../../git/tree.ts";
import { resolveRange } from "../../local/range.ts";
import { RULES_FOLDER, ruleFilesIn } from "../../tools/change/rule-files.ts";
import { readOperatorRules, readTeamRules, type TeamRules } from "../../tools/review/team/read.ts";

/** The rules of the working tree, whose snapshot is `tree`. A file that git ignores would never reach a check. */
export async function rulesOnDisk(repo: Repository, tree: Tree, configDir: string | undefined): Promise<TeamRules> {
  const files = ruleFilesIn(tree);
  const rules = await readTeamRules(repo, files, configDir);
  const folder = join(repo.root, RULES_FOLDER);
  const isFolder = !tree.files.has(".sentinel") && statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  for (const name of isFolder ? readdirSync(folder) : []) {
    const path = `${RULES_FOLDER}/${name}`;
    const isKnown = files.some((file) => `${path}/`.toLowerCase().startsWith(`${file.path.toLowerCase()}/`));
    if (RULE_FILE_NAME.test(name) && !isKnown && statSync(join(folder, name)).isFile())
      rules.faults.push({ path, message: `${path}: git ignores this file, so no check will read it.` });
  }
  return rules;
}

/** The operator's rules and the working tree's. Unless `dir` is given, the current folder need not be in a repository. */
export async function ownRules(dir: string | undefined): Promise<TeamRules> {
  const { configDir } = readEnvironment();
  const repo = await openRepository(dir ?? ".").catch((error) => {
    if (dir !== undefined || !(error instanceof InputError && /is not a git repository/.test(error.message)))
      throw error;
  });
  if (!repo) return readOperatorRules(configDir);
  try {
    const { head } = await resolveRange(repo, { audit: true }, false);
    return await rulesOnDisk(repo, await readTree(repo, head), configDir);
  } finally {
    await repo.close();
  }
}
