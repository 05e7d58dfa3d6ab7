import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { marked, scan } from "./scan.ts";

const samples = (name: string) => marked(readFileSync(new URL(`${name}.txt`, import.meta.url), "utf8"));

test.each(["terraform", "containers"])("finds just the marked lines of %s.txt, however it is saved", async (name) => {
  const { files, expected } = samples(name);
  const fromWindows = Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  for (const head of [files, Object.fromEntries(fromWindows)]) {
    const { found, unchecked, limited } = await scan({}, head);
    expect(found).toEqual(expected);
    expect([...unchecked, ...limited]).toEqual([]);
  }
});

const group = (name: string, sources: string) =>
  `resource "aws_security_group" "${name}" {\n  ingress {\n    from_port = 22\n    to_port = 22\n    cidr_blocks = ${sources}\n  }\n}\n`;
const WORLD = '["0.0.0.0/0"]';
const pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - securityContext: { privileged: true }\n";

test("a change answers for what it opens from afar, and not for an old fault that it moves or renames", async () => {
  const chart = {
    "chart/Chart.yaml": "name: shop\n",
    "chart/templates/pod.yaml": `${pod.split("spec")[0]}spec:\n  {{- if .Values.builds }}\n  volumes:\n    - hostPath: { path: /run/docker.sock }\n  {{- end }}\n`,
  };
  const { found, findings } = await scan(
    {
      "a/main.tf": group("web", "var.admins"),
      "a/variables.tf": 'variable "admins" {\n  default = ["10.0.0.0/8"]\n}\n',
      "b/main.tf": group("old", WORLD),
      "c/main.tf": `module "net" {\n  source = "../modules/net"\n  from = ${WORLD}\n}\n`,
      "modules/net/main.tf": group("inner", "[]"),
      "dev/pod.yaml": pod,
      ...chart,
      "chart/values.yaml": "builds: false\n",
    },
    {
      "a/variables.tf": `variable "admins" {\n  default = ${WORLD}\n}\n`,
      "b/main.tf": null,
      "b/network.tf": `\n${group("renamed", WORLD)}`,
      "modules/net/main.tf": group("inner", "var.from"),
      "dev/pod.yaml": null,
      "deploy/pod.yaml": pod,
      "chart/values.yaml": "builds: true\n",
    },
  );
  expect(found).toEqual([
    "a/main.tf:5 high open-port",
    "chart/templates/pod.yaml:6 high docker-socket",
    "deploy/pod.yaml:5 high privileged-container",
    "modules/net/main.tf:5 high open-port",
  ]);
  expect(findings.find(({ file }) => file === "a/main.tf")?.flow?.[0]).toMatchObject({
    file: "a/variables.tf",
    line: 2,
  });
});

test("finds deletion protection that is turned off or left out, unless the provider keeps it on", async () => {
  const resource = (type: string, setting: string) => `resource "${type}" "main" {\n  ${setting}\n}\n`;
  const [on, off, kept] = [
    "deletion_protection = true",
    "deletion_protection = false",
    "lifecycle { prevent_destroy = true }",
  ];
  const rows = {
    off: [resource("aws_db_instance", on), resource("aws_db_instance", off)],
    dropped: [resource("aws_db_instance", on), resource("aws_db_instance", "")],
    lifecycle: [resource("aws_s3_bucket", kept), resource("aws_s3_bucket", "")],
    google: [resource("google_sql_database_instance", ""), resource("google_sql_database_instance", off)],
    deleted: [resource("aws_s3_bucket", kept), "locals {}\n"],
    dev: [resource("aws_db_instance", on), resource("aws_db_instance", off)],
    default: [resource("google_sql_database_instance", on), resource("google_sql_database_instance", "")],
    never: [resource("aws_db_instance", ""), resource("aws_db_instance", off)],
    unknown: [resource("aws_db_instance", on), resource("aws_db_instance", "deletion_protection = var.keep")],
    released: [resource("aws_s3_bucket", kept), "removed {\n  from = aws_s3_bucket.main\n}\n"],
  };
  const side = (at: number) =>
    Object.fromEntries(Object.entries(rows).map(([name, row]) => [`${name}/main.tf`, row[at]!]));
  expect((await scan(side(0), side(1))).found.map((each) => each.replace(" deletion-protection-removed", ""))).toEqual([
    "deleted/main.tf:1 medium",
    "dev/main.tf:2 low",
    "dropped/main.tf:1 high",
    "google/main.tf:2 high",
    "lifecycle/main.tf:1 high",
    "off/main.tf:2 high",
  ]);
});

test("says what it could not read, and stops on files that grow without end", async () => {
  const doubled = (line: (at: number) => string) => Array.from({ length: 40 }, (_, at) => line(at)).join("\n");
  const { unchecked, limited } = await scan(
    {},
    {
      "broken/main.tf": 'resource "a" "b" {\n  x = = 1\n',
      "growing/main.tf": `locals {\nl0 = [1]\n${doubled((at) => `l${at + 1} = concat(local.l${at}, local.l${at})`)}\n}\nresource "a" "b" {\n x = local.l40\n}\n`,
      "circle/main.tf": 'locals {\n a = local.a\n}\nmodule "m" {\n source = "./"\n x = local.a\n}\n',
      "growing.yaml": `${pod}a0: &a0 [1]\n${doubled((at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`)}\n`,
      "broken.yaml": `${pod}  - [\n`,
    },
  );
  expect(unchecked.map(({ path }) => path).sort()).toEqual(["broken/main.tf", "growing.yaml", "growing/main.tf"]);
  expect(limited.map(({ path }) => path)).toEqual(["broken.yaml"]);
});
