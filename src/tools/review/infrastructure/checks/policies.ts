import type { Fault } from "../fault.ts";
import { matchAt, textsAt, type Value, valuesAt, wordAt } from "../value.ts";

/** These policies only set a ceiling, and grant nothing. */
export const CEILING =
  /boundar|(^|[^a-z])[sr]cps?([^a-z]|$)|service.?control|guardrail|organizations_policy|vpc.?endpoint/i;
/** Conditions that every caller can meet. */
const OPEN_CONDITION = /^(aws:securetransport|s3:tlsversion|s3:x-amz-[\w-]{1,60})$/i;
/** Services in which every action on every resource is a way to the data, or to further rights. */
const WEIGHTY_SERVICE = /^(s3|ec2|kms|sts|lambda|rds|dynamodb|secretsmanager|ssm):\*$/i;

export const WEBSITE_DOUBT = "It seems to serve a website, and can only be read.";
export const WEBSITE_NAME = /(^|[^a-z])(web_?site|site|www|static|cdn|public|frontend)([^a-z]|$)/i;

function isConditional(statement: Value): boolean {
  return valuesAt(statement, "condition").some((condition) => {
    const operators = [...(condition.fields?.values() ?? [])];
    const keys = [...textsAt(condition, "variable"), ...operators.flatMap(({ fields }) => [...(fields?.keys() ?? [])])];
    return keys.length === 0 || !keys.every((key) => OPEN_CONDITION.test(key));
  });
}

const describe = (values: Value[]): string => values.map(({ text, reference }) => reference ?? text).join(" ");

function grantToAnyone(statement: Value, isWebsite: (bucket: string) => boolean): Fault[] {
  const anyone = ["principal", "principal.aws", "principals.identifiers"]
    .map((path) => matchAt(statement, path, /^\*$/))
    .find(Boolean);
  const actions = textsAt(statement, "action|actions");
  if (!anyone || actions.length === 0 || isConditional(statement)) return [];
  const resources = describe(valuesAt(statement, "resource|resources"));
  const place = { at: anyone, cause: anyone };
  if (actions.some((action) => /^s3:/i.test(action)) || /s3[:_]/.test(resources)) {
    const onlyReads = actions.every((action) => /^s3:(get|list)/i.test(action));
    const title = `Anyone can ${onlyReads ? "read" : "write to"} the bucket`;
    const fix = "Name the accounts or the CDN that may use the bucket as the principal, in place of *.";
    const doubt = onlyReads && isWebsite(resources) ? WEBSITE_DOUBT : undefined;
    return [{ rule: "public-bucket", ...place, title, fix, doubt }];
  }
  // An API's own authoriser, or a domain's network, may be what guards it.
  const isServed = actions.every((action) => /^(execute-api|es|elasticfilesystem|ecr-public):/i.test(action));
  return [
    {
      rule: "wildcard-policy",
      ...place,
      title: `Any AWS account is allowed ${actions[0]}`,
      fix: "Name the accounts or roles in place of *, or add a condition such as aws:PrincipalOrgID.",
      doubt: isServed ? "The service may check its callers in another way." : undefined,
    },
  ];
}

function grantOfEverything(statement: Value): Fault[] {
  const everywhere = matchAt(statement, "resource|resources", /^(\*|arn:[\w*-]{1,20}:[\w*]{1,20}:[*:]{1,9})$/);
  const total = matchAt(statement, "action|actions", /^(\*|\*:\*|iam:\*)$/i);
  const action = total ?? matchAt(statement, "action|actions", WEIGHTY_SERVICE);
  if (
    !everywhere ||
    !action ||
    (action.text?.startsWith("*") && !/^(\*|arn:[^:]*:\*.*)$/.test(everywhere.text ?? ""))
  ) {
    return [];
  }
  const narrowed = isConditional(statement) ? "A condition narrows it." : undefined;
  return [
    {
      rule: "wildcard-policy",
      at: action,
      cause: everywhere,
      title: `A policy allows ${action.text} on every resource`,
      fix: `Replace ${action.text} with the actions that are needed, and name the resources by their ARNs.`,
      doubt: narrowed ?? (total ? undefined : "It covers one service only."),
    },
  ];
}

/** Checks an AWS policy, whether it is written as JSON or as Terraform's `aws_iam_policy_document`. */
export function policyFaults(policy: Value, isWebsite: (bucket: string) => boolean): Fault[] {
  return valuesAt(policy, "statement").flatMap((statement) => {
    if (valuesAt(statement, "effect").length > 0 && wordAt(statement, "effect") !== "allow") return [];
    // In a resource's own policy, such as a key's, `*` means only that resource.
    const isOwn = valuesAt(statement, "principal|principals|notprincipal|notprincipals").length > 0;
    return isOwn ? grantToAnyone(statement, isWebsite) : grantOfEverything(statement);
  });
}
