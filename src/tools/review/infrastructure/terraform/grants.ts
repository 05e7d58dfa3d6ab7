import { CEILING, policyFaults } from "../checks/policies.ts";
import type { Fault } from "../fault.ts";
import { descendants, fieldOf, matchAt, type Value, valuesAt, wordAt } from "../value.ts";
import { decoded } from "../yaml.ts";
import type { Resource } from "./modules.ts";

const POLICY_KEY = /polic(y|ies)(json|document)?$/;
const EVERYBODY = /^all(Authenticated)?Users$/;
const FOR_ADMINISTRATORS = /admin|break.?glass|terraform|atlantis/i;
const NAMED_DOUBT = "Its name says that it is meant for administrators.";

/** The policies and documents that serve as a boundary, an organisation's ceiling or an endpoint's filter. */
export function ceilingsAmong(resources: Resource[]): Set<string> {
  const named = (value: Value | undefined): string[] =>
    /^(data\.)?\w+\.[\w-]+/.exec(value?.reference ?? "")?.slice(0, 1) ?? [];
  const ceilings = new Set(resources.flatMap(({ body }) => named(fieldOf(body, "permissionsboundary"))));
  for (const { name, body } of resources) {
    if (!CEILING.test(`${name} ${wordAt(body, "name")}`) && !ceilings.has(name)) continue;
    for (const each of [name, ...named(fieldOf(body, "policy|content"))]) ceilings.add(each);
  }
  return ceilings;
}

function awsPolicies({ type, body }: Resource): Value[] {
  if (type === "aws_iam_policy_document") return [body];
  return descendants(body)
    .filter(({ key, value }) => POLICY_KEY.test(key) && (value.fields || value.text?.includes("Statement")))
    .map(({ value }) => decoded(value));
}

/** A role that the cloud itself defines, or one of Azure's made to match it. */
function adminRole({ type, body }: Resource): { at: Value | undefined; doubt?: string } {
  if (/^aws_|^module$/.test(type)) {
    const arns = descendants(body).filter(({ key }) => /polic/.test(key));
    return { at: arns.find(({ value }) => value.text?.endsWith(":policy/AdministratorAccess"))?.value };
  }
  if (/^google_(project|folder|organization)_iam_(member|binding)$/.test(type)) {
    const at = matchAt(body, "role", /^roles\/(owner|editor)$/);
    const members = valuesAt(body, "member|members");
    if (members.every(({ text }) => /^(user|group):/.test(text ?? ""))) return { at: undefined };
    return { at, doubt: at?.text === "roles/editor" ? "An editor cannot grant further rights." : undefined };
  }
  if (type === "azurerm_role_definition") {
    const unlimited = valuesAt(body, "permissions").filter((each) => valuesAt(each, "notactions").length === 0);
    return { at: unlimited.map((each) => matchAt(each, "actions", /^\*$/)).find(Boolean) };
  }
  const { reference = "", text = "" } = fieldOf(body, "scope") ?? {};
  const isWide = /azurerm_(subscription|management_group)\./.test(reference) || /^\/subscriptions\/[^/]+$/.test(text);
  return {
    at: type === "azurerm_role_assignment" && isWide ? matchAt(body, "roledefinitionname", /^owner$/i) : undefined,
  };
}

function roleFaults(resource: Resource): Fault[] {
  const { type, address, body } = resource;
  const rule = "wildcard-policy";
  const isGoogleWide =
    /^google_(project|folder|organization|bigquery_dataset|kms_\w+|secret_\w+|service_account)_iam_/.test(type);
  const anyone = isGoogleWide
    ? matchAt(body, "member|members", EVERYBODY)
    : type === "google_bigquery_dataset"
      ? matchAt(body, "access.specialgroup|iammember", EVERYBODY)
      : undefined;
  if (anyone) {
    const fix = `Name the users, groups or service accounts in place of ${anyone.text}.`;
    return [
      { rule, at: anyone, cause: anyone, title: `${anyone.text} is given ${wordAt(body, "role") || "a role"}`, fix },
    ];
  }
  const { at, doubt } = adminRole(resource);
  if (!at) return [];
  const holder = fieldOf(body, "role|group|user|permissionsetarn");
  const isMeant = /group|ssoadmin/.test(type) || FOR_ADMINISTRATORS.test(holder?.reference ?? holder?.text ?? address);
  const title = at.text === "*" ? "A role allows every action" : `${at.text?.split("policy/").at(-1)} is granted`;
  const fix = "Grant a role that has only the permissions that are needed.";
  return [{ rule, at, cause: at, title, fix, doubt: doubt ?? (isMeant ? NAMED_DOUBT : undefined) }];
}

export function grantFaults(resource: Resource, isWebsite: (bucket: string) => boolean): Fault[] {
  const bucket = fieldOf(resource.body, "bucket");
  const servesSite = (named: string): boolean => isWebsite(`${named} ${bucket?.reference ?? bucket?.text ?? ""}`);
  return [...awsPolicies(resource).flatMap((policy) => policyFaults(policy, servesSite)), ...roleFaults(resource)];
}
