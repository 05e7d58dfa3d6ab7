import Type from "typebox";
import { isLoopback } from "../../config/loopback.ts";
import { readText } from "../../config/operator.ts";
import { parseYamlFile } from "../../config/yaml-file.ts";
import { closed, RepoName, Role } from "../../contracts/api/index.ts";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import type { Violation } from "../../contracts/common/validate.ts";

const Text = Type.String({ minLength: 1 });
const Repos = Type.Array(RepoName, { minItems: 1 });

/** A token whose `claim` is `value`, or a list that holds it, has this role. */
const Grant = Type.Object(
  { claim: Text, value: Type.Union([Text, Type.Number(), Type.Boolean()]), role: Role, repos: Type.Optional(Repos) },
  closed,
);
export type Grant = Type.Static<typeof Grant>;

const Issuer = Type.Object(
  {
    issuer: Text,
    audience: Text,
    github_login_claim: Type.Optional(Text),
    /** The first that matches counts. */
    grants: Type.Array(Grant, { minItems: 1 }),
  },
  closed,
);
export type Issuer = Type.Static<typeof Issuer>;

const ActionsIssuer = Type.Object(
  {
    repos: Repos,
    /** An owner's name can pass to someone else; its id cannot. */
    owner_ids: Type.Optional(Type.Array(Type.Integer(), { minItems: 1 })),
    issuer: Type.Optional(Text),
    audience: Type.Optional(Text),
  },
  closed,
);
export type ActionsIssuer = Type.Static<typeof ActionsIssuer>;

export const OidcFile = Type.Object(
  { github_actions: Type.Optional(ActionsIssuer), issuers: Type.Optional(Type.Array(Issuer)) },
  closed,
);
export type OidcFile = Type.Static<typeof OidcFile>;

/** Whoever could alter the keys on their way here could be anyone. */
export function isProtectedUrl(url: string): boolean {
  return URL.canParse(url) && (new URL(url).protocol === "https:" || (url.startsWith("http:") && isLoopback(url)));
}

function fileViolation({ github_actions: actions, issuers = [] }: OidcFile): Violation | undefined {
  if (!actions && issuers.length === 0) return { path: [], message: "must have github_actions or issuers" };
  const message = "must be an https URL";
  if (actions?.issuer && !isProtectedUrl(actions.issuer)) return { path: ["github_actions", "issuer"], message };
  const exposed = issuers.findIndex(({ issuer }) => !isProtectedUrl(issuer));
  if (exposed >= 0) return { path: ["issuers", `${exposed}`, "issuer"], message };
  const open = actions?.repos.some((pattern) => !/^[^*/]+\//.test(pattern)) && !actions.owner_ids;
  if (!open) return undefined;
  return {
    path: ["github_actions", "repos"],
    message: "must each name an owner, as acme/* does: anyone can get a token",
  };
}

/** Undefined unless `GW_AUTH_MODE` is `oidc`. */
export function readOidcFile(env: NodeJS.ProcessEnv): OidcFile | undefined {
  const path = env.GW_OIDC_FILE?.trim();
  const mode = env.GW_AUTH_MODE?.trim().toLowerCase() || "token";
  if (mode !== "token" && mode !== "oidc") throw new InputError(`GW_AUTH_MODE must be token or oidc, not "${mode}".`);
  if (mode === "token") {
    if (path) throw new InputError("GW_OIDC_FILE is read only with GW_AUTH_MODE=oidc.");
    return undefined;
  }
  if (!path) throw new InputError("GW_AUTH_MODE=oidc needs GW_OIDC_FILE, the list of issuers to trust.");
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    throw new InputError(`Cannot read GW_OIDC_FILE: ${messageOf(error)}`);
  }
  return parseYamlFile(path, text, OidcFile, fileViolation);
}
