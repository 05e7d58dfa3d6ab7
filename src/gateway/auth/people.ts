import type { Identity } from "../../contracts/api/index.ts";
import { everyToken } from "../../db/access/tokens.ts";
import { storedName } from "../../db/connection/filters.ts";
import type { Queries } from "../../db/connection/transaction.ts";
import { type Signature, signaturesIn } from "../../tools/context/writers.ts";

type Caller = Pick<Identity, "subject" | "name" | "github_login" | "emails">;

/** Every alias of one person. */
export type Person = ReadonlySet<string>;
export type PersonOf = (caller: Caller) => Person;

/** GitHub's private address, with or without the account's number. An Enterprise server has its own host. */
const NOREPLY = /^(?:\d+\+)?([^@+]+)@users\.noreply\./;

/** Names, logins and addresses, spelled so that they can be compared. */
function aliases(texts: (string | null)[]): string[] {
  const spelled = texts.map((text) =>
    storedName(text ?? "")
      .normalize()
      .replace(/^@/, ""),
  );
  return [...new Set(spelled.flatMap((text) => [text, NOREPLY.exec(text)?.[1] ?? ""]))].filter(Boolean);
}

export function aliasesOf({ subject, name, github_login, emails = [] }: Caller): string[] {
  return aliases([subject, name, github_login, ...emails]);
}

export function aliasesOfSignatures(signatures: Signature[]): string[] {
  return aliases(signatures.flatMap(({ name, email }) => [name, email]));
}

/** An event names a person by a name, a login, an address or `Name <address>`. */
export function aliasesIn(...texts: string[]): string[] {
  return aliasesOfSignatures(texts.flatMap(signaturesIn));
}

export function isAmong(person: Person, others: Iterable<string>): boolean {
  return [...others].some((alias) => person.has(alias));
}

/** Tokens that share a name, login or address are one person's, who has the aliases of them all. */
export async function readPeople(db: Queries): Promise<PersonOf> {
  const linked = new Map<string, string[]>();
  for (const token of await everyToken(db)) {
    const own = aliasesOf({ ...token, subject: `token:${token.id}` });
    for (const alias of own)
      linked
        .set(alias, linked.get(alias) ?? [])
        .get(alias)
        ?.push(...own);
  }
  return (caller) => {
    const person = new Set(aliasesOf(caller));
    // A set's loop also visits what is added during it.
    for (const alias of person) for (const other of linked.get(alias) ?? []) person.add(other);
    return person;
  };
}
