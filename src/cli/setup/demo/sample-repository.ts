import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packagePath } from "../../../config/package.ts";
import { runGit } from "../../../git/command.ts";
import { UNCONFIGURED } from "../../../git/repository.ts";
import { providePackages } from "./sample-packages.ts";
import type { Sample, Scenario } from "./samples.ts";

/** A Wednesday morning: outside every risky window. */
export const DEMO_CLOCK = "2026-03-04T10:00:00Z";

const IGNORED = ["node_modules", "__pycache__", ".pytest_cache"];

export interface SampleRepository {
  dir: string;
  /** The commit on `main`. */
  base: string;
  /** Commits a scenario on its own branch from `main`, leaves it checked out, and returns the commit. */
  commit(scenario: Scenario): Promise<string>;
}

/** Copies a sample into `parent` and makes it a repository. */
export async function createSampleRepository(sample: Sample, parent: string): Promise<SampleRepository> {
  const dir = join(parent, sample.name);
  const env = { ...UNCONFIGURED, GIT_AUTHOR_DATE: DEMO_CLOCK, GIT_COMMITTER_DATE: DEMO_CLOCK };
  const git = async (...args: string[]): Promise<string> =>
    (await runGit(["-c", "user.name=demo", "-c", "user.email=demo@example.com", ...args], { cwd: dir, env }))
      .toString()
      .trim();
  const commitAll = async (title: string): Promise<string> => {
    await git("add", "--all");
    await git("commit", "--message", title);
    return git("rev-parse", "HEAD");
  };

  cpSync(packagePath(`samples/${sample.name}`), dir, {
    recursive: true,
    filter: (path) => !IGNORED.includes(basename(path)),
  });
  writeFileSync(join(dir, ".gitignore"), `${IGNORED.join("\n")}\n`);
  if (existsSync(join(dir, "package.json"))) providePackages(dir);
  await git("init", "--initial-branch=main", "--template=");

  return {
    dir,
    base: await commitAll("Start the service"),
    async commit({ branch, title, edits }) {
      await git("checkout", "-b", branch, "main");
      for (const { path, find, replace } of edits()) {
        const text = readFileSync(join(dir, path), "utf8");
        if (!text.includes(find)) throw new Error(`The sample's ${path} no longer holds: ${find}`);
        writeFileSync(
          join(dir, path),
          text.replace(find, () => replace),
        );
      }
      return commitAll(title);
    },
  };
}
