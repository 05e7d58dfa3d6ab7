import type { Identity, Role } from "../../contracts/api/index.ts";
import { storedName } from "../../db/connection/filters.ts";
import { ApiError } from "../api-error.ts";
import { matchesWildcard } from "../wildcard.ts";

export function checkRole(identity: Identity | undefined, roles: readonly Role[]): void {
  if (!identity) throw new ApiError(401, "unauthenticated", "Send a valid token as `Authorization: Bearer TOKEN`.");
  if (roles.includes(identity.role)) return;
  throw new ApiError(403, "forbidden", `This needs the role ${roles.join(" or ")}; yours is ${identity.role}.`);
}

export function maySee({ repos }: Identity, repo: string): boolean {
  return repos?.some((pattern) => matchesWildcard(storedName(pattern), storedName(repo))) ?? true;
}

/** Without `repo`, the request concerns every repository. */
export function checkScope(identity: Identity, repo?: string): void {
  if (repo === undefined ? identity.repos === null : maySee(identity, repo)) return;
  throw new ApiError(403, "out_of_scope", `Your token covers only these repositories: ${identity.repos?.join(", ")}.`);
}

/** How the audit log names a caller. */
export function actorOf({ name }: Identity): string {
  return `user:${name}`;
}
