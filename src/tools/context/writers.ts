import type { Repository } from "../../git/repository.ts";

export interface Signature {
  name: string;
  email: string;
}

/** A line of `.mailmap`. With one address, it is both the proper and the committed one. */
interface Mapping {
  proper: Signature;
  committed: Signature;
}

const CO_AUTHOR = "co-authored-by:";

/** Each `Name <address>` of a line, in lower case. Either part may be missing. */
export function signaturesIn(line: string): Signature[] {
  return line
    .toLowerCase()
    .split(">")
    .map((part) => {
      const [name = "", email = ""] = part.split("<").map((text) => text.trim());
      return { name, email };
    })
    .filter(({ name, email }) => name || email);
}

/** Read here, not by git, which maps one way only: a token may hold the address that a line replaces. */
async function readMailmaps(repo: Repository, commits: string[]): Promise<Mapping[]> {
  const input = commits.map((commit) => `${commit}:.mailmap\n`).join("");
  const lines = new TextDecoder().decode(await repo.git(["cat-file", "--batch"], { input })).split("\n");
  return lines.flatMap((line) => {
    const entry = line.trim().startsWith("#") ? "" : line.slice(0, line.lastIndexOf(">") + 1);
    const [proper, committed] = signaturesIn(entry);
    return proper?.email ? { proper, committed: committed?.email ? committed : { name: "", email: proper.email } } : [];
  });
}

/** Adds the proper signature of each, and then every other that maps to one of those. */
function withMapped(signatures: Signature[], mailmap: Mapping[]): Signature[] {
  const seen = new Set(signatures.flatMap(({ name, email }) => [`<${email}`, `${name}<${email}`]));
  const proper = mailmap.filter(({ committed: { name, email } }) => seen.has(`${name}<${email}`));
  const addresses = new Set([...signatures, ...proper.map((mapping) => mapping.proper)].map(({ email }) => email));
  const linked = mailmap.filter((mapping) => addresses.has(mapping.proper.email));
  return [...signatures, ...linked.flatMap((mapping) => [mapping.proper, mapping.committed])];
}

/**
 * The authors, committers and co-authors of the commits that `head` adds to `base`, under every signature that the
 * `.mailmap` of either, or of `tip`, gives them. A rollback adds none, and is its head's writers' change.
 */
export async function writersOf(
  repo: Repository,
  { base, head, tip }: Record<"base" | "head" | "tip", string>,
): Promise<Signature[]> {
  const log = async (...args: string[]): Promise<string[]> => {
    const output = await repo.git(["log", "--no-show-signature", "--encoding=UTF-8", ...args, "--"]);
    return output.toString().split("\n").filter(Boolean);
  };
  const people = "--format=%an <%ae>%n%cn <%ce>";
  const range = base === repo.emptyTree ? head : `${base}..${head}`;
  const [added, mailmap] = await Promise.all([log(people, range), readMailmaps(repo, [base, head, tip])]);
  const commits = added.length > 0 ? range : `${head}^!`;
  // Git's own reader of trailers misses those that a squash indents, or that another paragraph follows.
  const messages = await log("--format=%B", "--regexp-ignore-case", `--grep=${CO_AUTHOR}`, commits);
  const coAuthors = messages
    .map((line) => line.trim().toLowerCase())
    .flatMap((line) => (line.startsWith(CO_AUTHOR) ? line.slice(CO_AUTHOR.length) : []));
  const lines = new Set([...(added.length > 0 ? added : await log(people, commits)), ...coAuthors]);
  return withMapped([...lines].flatMap(signaturesIn), mailmap);
}
