import type { JWTPayload } from "jose";
import type { Identity } from "../../contracts/api/index.ts";
import { matchesWildcard } from "../wildcard.ts";
import type { ActionsIssuer, Grant, Issuer } from "./settings.ts";

const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** A claim by its whole name, which may be a URL, or else by a dotted path such as `realm_access.roles`. */
function claimAt(claims: JWTPayload, name: string): unknown {
  return claims[name] ?? name.split(".").reduce<unknown>((value, key) => (value as JWTPayload)?.[key], claims);
}

function holds(claims: JWTPayload, { claim, value }: Grant): boolean {
  if (claim === "email" && `${claims.email_verified}` === "false") return false;
  return [claimAt(claims, claim) ?? []].flat().some((held) => `${held}` === `${value}`);
}

export function grantedIdentity(claims: JWTPayload, issuer: Issuer): Identity | undefined {
  const grant = issuer.grants.find((each) => holds(claims, each));
  if (!grant || !claims.sub) return undefined;
  const login = issuer.github_login_claim && text(claimAt(claims, issuer.github_login_claim));
  const email = `${claims.email_verified}` === "true" && text(claims.email);
  return {
    subject: `oidc:${issuer.issuer}#${claims.sub}`,
    name: text(claims.email) ?? text(claims.preferred_username) ?? claims.sub,
    role: grant.role,
    repos: grant.repos?.map((name) => name.toLowerCase()) ?? null,
    github_login: login?.toLowerCase() ?? null,
    ...(email && { emails: [email.toLowerCase()] }),
  };
}

/** A workflow may only submit, and only for its own repository. `sub` is not read: its form varies. */
export function workflowIdentity(claims: JWTPayload, { repos, owner_ids }: ActionsIssuer): Identity | undefined {
  const repository = text(claims.repository)?.toLowerCase();
  if (!repository || !repos.some((pattern) => matchesWildcard(pattern.toLowerCase(), repository))) return undefined;
  if (owner_ids && !owner_ids.includes(Number(claims.repository_owner_id))) return undefined;
  const actor = text(claims.actor)?.toLowerCase();
  return {
    subject: `oidc:github-actions#${text(claims.repository_id) ?? repository}`,
    name: `${actor ?? "a workflow"} in ${repository}`,
    role: "submitter",
    repos: [repository],
    github_login: actor ?? null,
  };
}
