import { WEBSITE_DOUBT, WEBSITE_NAME } from "../checks/policies.ts";
import type { Fault } from "../fault.ts";
import { fieldOf, isFalse, matchAt, type Value, valuesAt, wordAt } from "../value.ts";
import type { Resource } from "./modules.ts";

const BUCKETS = /^(aws_s3_bucket|google_storage_bucket|azurerm_storage_container)$/;
const ALL_USERS = /(^|[:/])(all(authenticated)?users|authenticatedusers)$/i;
const WRITES = /write|full_control|owner|admin|creator|objectuser/i;

const bucketOf = ({ type, name, body }: Resource): string => {
  const { reference, text } = fieldOf(body, "bucket") ?? fieldOf(body, "name") ?? {};
  return `${BUCKETS.test(type) || type === "module" ? name : ""} ${reference ?? ""} ${text ?? ""}`;
};

/** Tells, from the words that name a bucket, whether it serves a website. */
export function websitesAmong(resources: Resource[]): (bucket: string) => boolean {
  const sites = resources
    .filter(({ type, body }) => type === "aws_s3_bucket_website_configuration" || fieldOf(body, "website"))
    .flatMap((site) => /\w{1,40}_bucket\.[\w-]{1,200}/.exec(bucketOf(site)) ?? []);
  const known = new Set(sites);
  return (bucket) =>
    WEBSITE_NAME.test(bucket) || (bucket.match(/\w{1,40}_bucket\.[\w-]{1,200}/g) ?? []).some((name) => known.has(name));
}

/** The values that open the bucket to everyone, each with the word for what they may do. */
function grantsOf({ type, body }: Resource): [Value | undefined, string][] {
  const grant = (value: Value | undefined): [Value | undefined, string] => [value, value?.text ?? ""];
  if (/^aws_s3_bucket(_acl)?$/.test(type) || (type === "module" && /s3|bucket/.test(wordAt(body, "source")))) {
    const grants = [...valuesAt(body, "grant"), ...valuesAt(body, "accesscontrolpolicy.grant")];
    return [
      grant(matchAt(body, "acl", /^(public-read(-write)?|authenticated-read)$/)),
      ...grants.map((each): [Value | undefined, string] => [
        matchAt(each, "uri", ALL_USERS) ?? matchAt(each, "grantee.uri", ALL_USERS),
        valuesAt(each, "permission|permissions")
          .map(({ text }) => text)
          .join(),
      ]),
    ];
  }
  if (/^google_storage_(bucket|default_object)_/.test(type)) {
    return [
      [matchAt(body, "member|members|entity", ALL_USERS), wordAt(body, "role")],
      grant(matchAt(body, "roleentity", ALL_USERS) ?? matchAt(body, "predefinedacl|defaultacl", /^public/i)),
    ];
  }
  if (type === "google_iam_policy") {
    const bindings = valuesAt(body, "binding").filter((binding) =>
      wordAt(binding, "role").startsWith("roles/storage."),
    );
    return bindings.map((binding) => [matchAt(binding, "members", ALL_USERS), wordAt(binding, "role")]);
  }
  return type === "azurerm_storage_container"
    ? [grant(matchAt(body, "containeraccesstype", /^(blob|container)$/i))]
    : [];
}

function liftedBlock({ type, body }: Resource): Fault[] {
  if (!/^aws_s3_(bucket|account)_public_access_block$/.test(type)) return [];
  const at = ["blockpublicpolicy", "blockpublicacls"].map((key) => fieldOf(body, key)).find(isFalse);
  if (!at) return [];
  const doubt = "The bucket is public only once an ACL or a policy opens it.";
  const fix = "Set all four settings of the block to true.";
  return [{ rule: "public-bucket", at, cause: at, title: "The block on public access is lifted", fix, doubt }];
}

export function bucketFaults(resource: Resource, isWebsite: (bucket: string) => boolean): Fault[] {
  const grants = grantsOf(resource).flatMap(([at, right]): Fault[] => {
    if (!at) return [];
    const writes = WRITES.test(right);
    return [
      {
        rule: "public-bucket",
        at,
        cause: at,
        title: `Anyone can ${writes ? "write to" : "read"} the bucket`,
        fix: `Remove ${at.text}, and hand out signed links or put a CDN in front of the bucket.`,
        doubt: !writes && isWebsite(bucketOf(resource)) ? WEBSITE_DOUBT : undefined,
      },
    ];
  });
  return [...grants, ...liftedBlock(resource)];
}
