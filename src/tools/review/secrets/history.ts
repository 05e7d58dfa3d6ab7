import type { BlobRef } from "../../../git/blobs.ts";
import { nulSeparated } from "../../../git/command.ts";
import { straightLine } from "../../../git/commits.ts";
import { oncePer } from "../../../git/once-per.ts";
import { SUBMODULE_MODE } from "../../../git/tree.ts";
import type { Workspace } from "../../change/workspace.ts";
import { type Secret, secretsIn, secretsOfChange } from "./scan.ts";

export interface PastSecret {
  commit: string;
  path: string;
  secret: Secret;
}

/** A file as one commit wrote it, and as that commit's parents had it. */
interface Version {
  commit: string;
  path: string;
  blob: string;
  parents: string[];
}

const MAX_HISTORY_BYTES = 2 * 1024 ** 3;
const NO_BLOB = /^0+$/;

/** Oldest first. A merge counts only for the files that it wrote itself. */
async function versionsInRange({ repo, base, head }: Workspace): Promise<Version[]> {
  const line = await straightLine(repo, base.commit, head.commit);
  // What a single commit wrote is what the head has.
  if (line && line.length <= 1) return [];
  const commits = line
    ? `${line.toReversed().join("\n")}\n`
    : await repo.git(["rev-list", "--reverse", "--topo-order", head.commit, `^${base.commit}`]);
  const options = ["--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-abbrev", "--no-renames"];
  const fields = nulSeparated(await repo.git(["diff-tree", ...options], { input: commits })).values();
  const versions: Version[] = [];
  let commit = "";
  for (const field of fields) {
    if (!field.startsWith(":")) {
      commit = field;
      continue;
    }
    const path: string = fields.next().value ?? "";
    const columns = field.replace(/^:+/, "").split(" ").slice(0, -1);
    const [modes, blobs] = [columns.slice(0, columns.length / 2), columns.slice(columns.length / 2)];
    const blob = blobs.pop() ?? "";
    if (NO_BLOB.test(blob) || modes.includes(SUBMODULE_MODE) || blob === head.files.get(path)?.blob) continue;
    versions.push({ commit, path, blob, parents: blobs.filter((parent) => !NO_BLOB.test(parent)) });
  }
  return versions;
}

function sized({ repo }: Workspace, blobs: string[]): Promise<BlobRef[]> {
  return Promise.all([...new Set(blobs)].map(async (blob) => ({ blob, size: (await repo.objects.info(blob)).size })));
}

/** Secrets that a commit of the range added and a later one removed. An audit has no range. */
export const secretsInHistory: (workspace: Workspace) => Promise<PastSecret[]> = oncePer(async (workspace) => {
  const { repo, base } = workspace;
  const versions = base.commit === repo.emptyTree ? [] : await versionsInRange(workspace);
  if (versions.length === 0) return [];

  const atBase = versions.flatMap(({ path }) => base.files.get(path)?.blob ?? []);
  const refs = await sized(workspace, [...versions.flatMap(({ blob, parents }) => [blob, ...parents]), ...atBase]);
  if (refs.reduce((bytes, { size }) => bytes + size, 0) > MAX_HISTORY_BYTES) {
    throw new Error("the commits of the range hold more than the limit of 2 GiB");
  }
  await secretsOfChange(workspace);
  const found = await secretsIn(workspace, refs);
  const valuesOf = (blobs: (string | undefined)[]): Set<string> =>
    new Set(blobs.flatMap((blob) => found.get(blob ?? "") ?? []).map(({ value }) => value));

  const ends = (await workspace.changes()).flatMap(({ before, after }) => [before?.blob, after?.blob]);
  const accounted = valuesOf([...ends, ...new Set(atBase)]);
  return versions.flatMap(({ commit, path, blob, parents }) => {
    const inherited = valuesOf(parents);
    const added = (found.get(blob) ?? []).filter(({ value }) => !inherited.has(value) && !accounted.has(value));
    return added.map((secret) => ({ commit, path, secret }));
  });
});
