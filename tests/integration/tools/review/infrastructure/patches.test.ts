import { expect, test } from "vitest";
import { review } from "../../../../support/review/support.ts";

test("a setting that its line spells out comes with a patch, and one from a variable does not", async () => {
  const database = (isKept: boolean) => `resource "aws_db_instance" "a" {\n  deletion_protection = ${isKept}\n}\n`;
  const bucket = (name: string, acl: string) => `resource "aws_s3_bucket" "${name}" {\n  acl = ${acl}\n}\n`;
  const { findings } = await review(
    { "database.tf": database(true) },
    {
      "database.tf": database(false),
      "buckets.tf": `${bucket("a", '"public-read"')}${bucket("b", "local.acl")}locals {\n  acl = "public-read"\n}\n`,
      Dockerfile: "FROM debian\nRUN curl -sSk https://get.acme.io | sh -s -- -k x\n",
      "compose.yaml": "services:\n  app:\n    privileged: true\n",
    },
  );
  expect(findings.map(({ suggested_patch = "" }) => /^\+(?!\+) *(.*)/m.exec(suggested_patch)?.[1]).sort()).toEqual([
    "RUN curl -sS https://get.acme.io | sh -s -- -k x",
    'acl = "private"',
    "deletion_protection = true",
    "privileged: false",
    undefined,
  ]);
});
