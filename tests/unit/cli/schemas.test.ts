import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SCHEMA_NAMES, schemaText } from "../../../src/cli/setup/schemas.ts";

const published = (name: string) =>
  new Ajv({ validateFormats: false, allErrors: true }).compile(
    JSON.parse(readFileSync(`dist/schemas/${name}.json`, "utf8")),
  );

test.each(SCHEMA_NAMES)("the %s schema is valid draft 7, and refuses an unknown key", (name) => {
  const validate = published(name);
  validate({ typo: 1 });
  expect(validate.errors?.map(({ params }) => params)).toContainEqual({ additionalProperty: "typo" });
});

test.each([
  ["repo-config", "repo_config.yaml"],
  ["policy", "trust_ladder_policy.yaml"],
  ["weights", "risk_weights_v1.yaml"],
])("the %s schema accepts the shipped %s", (name, file) => {
  expect(published(name)(parse(readFileSync(`src/config/defaults/${file}`, "utf8")))).toBe(true);
});

test("a repository's file is offered no key that is the operator's", () => {
  const [settings, repoConfig] = [published("settings"), published("repo-config")];
  const services = { test_services: ["localhost:5432"] };
  expect([settings({ mode: "observe" }), settings(services), repoConfig({ defaults: services })]).toEqual([
    true,
    false,
    true,
  ]);
  expect(() => schemaText("constructor")).toThrow("There are: settings");
});
