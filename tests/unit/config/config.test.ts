import { expect, test } from "vitest";
import { readEnvironment } from "../../../src/config/environment.ts";
import { loadOperatorConfig, resolveSettings } from "../../../src/config/operator.ts";
import { parseSettingsFile as parseWith } from "../../../src/config/settings.ts";
import { violationOf } from "../../../src/contracts/common/validate.ts";
import { Policy, Weights } from "../../../src/contracts/settings/policy.ts";
import { Settings } from "../../../src/contracts/settings/settings.ts";
import { tempDir } from "../../support/repo.ts";

const parseSettingsFile = (name: string, text: string) => parseWith(name, text, loadOperatorConfig().policy);
const BANDS = "{ bands: { low: promote, medium: hold, high: hold, critical: escalate } }";

test("the shipped defaults fit their schemas", () => {
  const operator = loadOperatorConfig();
  expect(violationOf(Weights, operator.weights)).toBeUndefined();
  expect(violationOf(Policy, operator.policy)).toBeUndefined();
  expect(violationOf(Settings, resolveSettings(operator, "shop"))).toBeUndefined();
});

test.each([
  ["smoke_set: []\n\nsmoke_tests: []", /^f:3: smoke_tests is an unknown key \(known keys: smoke_set, /],
  ["test_timeout_seconds: soon", /^f:1: test_timeout_seconds must be a whole number$/],
  ["projects:\n  - path: a\n  - path: b\n    tiemout: 3", /^f:4: projects.1.tiemout is an unknown key/],
  ["projects:\n  - setup: make", /^f:2: projects.0.path is missing$/],
  ["projects:\n  - path: a/../../b", /^f:2: projects.0.path must be a folder inside the repository$/],
  ["timezone: UTC\ntimezone: UTC", /^f:2: not valid YAML: Map keys must be unique/],
  ["- a list", /^f:1: the top level must be a mapping$/],
  ["timezone: Mars/Base", /^f:1: timezone must be an IANA time zone/],
  ["risky_windows:\n  - Someday", /^f:2: risky_windows.0 must read like/],
  ["freeze_dates:\n  - 01/02/2027", /^f:2: freeze_dates.0 has "01\/02\/2027": write a real date as YYYY-MM-DD$/],
  ["freeze_dates: [2027-02-30]", /has "2027-02-30"/],
  ["freeze_dates: [{ from: 2027-02-03, to: 2027-02-01 }]", /ends before it starts/],
  ["freeze_dates: [{ from: 2027-02-03, until: 2027-02-04 }]", /freeze_dates.0.until is an unknown key/],
  ["sensitive_rules: [{ flag: a, symbol_regexes: ['('] }]", /symbol_regexes is not valid/],
  [
    "freeze_dates:\n  - from: 2027-02-03\n    environments: [stage]",
    /^f:3: .* has "stage", .*\(dev, test, qa, staging, production\)$/,
  ],
  ['freeze_dates: [{ from: 2027-02-03, environments: ["staging, production"] }]', /an item of its own/],
  ["freeze_dates: [{ from: 2027-02-03, environments: [] }]", /nothing would be frozen/],
  ["window_environments: [qa, prod]", /^f:1: window_environments has "prod"/],
  ['window_environments: ["staging,production"]', /an item of its own/],
  ['exclude_globs: ["a/**, b/**"]', /as one pattern/],
  ["sensitive_rules: [{ flag: a, path_globs: ['src\\ledger'] }]", /write \/ between folders/],
  ['private_packages: ["!react"]', /matches nothing/],
  [Buffer.from("\ufefftimezone: UTC", "utf16le").toString(), /^f: .*UTF-16.*save it as UTF-8/],
  [Buffer.from("\nexclude_globs: [café/]", "latin1").toString(), /^f:2: this line is not UTF-8/],
  ["exclude_globs: [a,\u202fb]", /^f:1: .*non-breaking or invisible space, U\+202F/],
  ["exclude_globs: [“a/**”]", /^f:1: .*curly quotes/],
  ["test_services: []", /can be set only in the operator's/],
])("refuses %j, naming the line and key", (text, message) => {
  expect(() => parseSettingsFile("f", text)).toThrow(message);
});

test("reads a file as editors save it, and a key with no value as left out", () => {
  const text = "\ufeff# settings\r\n\r\nsmoke_set:\r\n  # - none yet\r\ntimezone: europe/berlin\r\n";
  expect(parseSettingsFile("f", text)).toEqual({ timezone: "europe/berlin" });
  expect(parseSettingsFile("f", text.replaceAll("\n", ""))).toEqual({ timezone: "europe/berlin" });
  expect(() => parseSettingsFile("f", "# settings\r\runknown: 1\r")).toThrow("f:3: ");
  expect(parseSettingsFile("f", "# nothing\n")).toEqual({});
});

test("refuses a file whose aliases would fill the memory", () => {
  const levels = Array.from({ length: 9 }, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);
  expect(() => parseSettingsFile("f", ["a0: &a0 [x]", ...levels].join("\n"))).toThrow(/alias/i);
});

test("the operator's settings win over the repository's, key by key", () => {
  const dir = tempDir({
    "repo_config.yaml": "defaults: { max_batch_commits: 3 }\nrepos:\n  Acme/Shop: { timezone: Asia/Tokyo }\n",
  });
  const own = { max_batch_commits: 99, timezone: "UTC", smoke_set: ["a"] };
  expect(resolveSettings(loadOperatorConfig(dir), "acme/shop", own)).toMatchObject({
    max_batch_commits: 3,
    timezone: "Asia/Tokyo",
    smoke_set: ["a"],
    test_timeout_seconds: 900,
  });
});

test("a policy's names ignore case and spacing, and its first transition is the first rung", () => {
  const load = (...keys: string[]) => {
    const text = `policy_version: own\ntransitions:\n${keys.map((key) => `  ${key}: ${BANDS}\n`).join("")}`;
    return loadOperatorConfig(tempDir({ "trust_ladder_policy.yaml": text })).policy;
  };
  expect(load("Sandbox -> UAT", "a->b").first_rung).toBe("sandbox->uat");
  expect(() => load("a->b", "A->B")).toThrow(/:4: transitions.A->B is listed twice/);
  expect(() => load("a to b")).toThrow(/must be named like/);
});

test("a bad variable or a missing folder is named", () => {
  expect(() => readEnvironment({ SENTINEL_OFFLINE: "maybe" })).toThrow(/SENTINEL_OFFLINE must be 1 or 0/);
  expect(() => loadOperatorConfig("/no/such/folder")).toThrow(/SENTINEL_CONFIG_DIR/);
});

test("a non-breaking space is a space, and an environment's letter case does not count", () => {
  const text = "freeze_dates:\n  - from: 2027-02-03\n    environments: [QA, Production]\n    reason: A\ufffdo\n";
  expect(parseSettingsFile("f", text.replaceAll(" ", "\u00a0"))).toEqual({
    freeze_dates: [{ from: "2027-02-03", environments: ["QA", "Production"], reason: "A\ufffdo" }],
  });
});

const OWN_POLICY = `policy_version: own\ntransitions:\n  dev->uat: ${BANDS}\n  uat->live: ${BANDS}\n`;

test.each(["trust_ladder_policy.yml", "Trust_Ladder_Policy.YAML", "trust-ladder-policy.yaml"])(
  "reads a policy saved as %s",
  (name) => {
    const folder = tempDir({ [name]: OWN_POLICY, "draft.yaml": OWN_POLICY, "kustomization.yaml": "resources: []" });
    expect(loadOperatorConfig(folder).policy.policy_version).toBe("own");
  },
);

test.each([
  [{ "repo_config.yaml": "", "repo_config.yml": "" }, /both repo_config.yaml and repo_config.yml/],
  [{ "policy.yaml": OWN_POLICY }, /policy.yaml is not read: rename it trust_ladder_policy.yaml/],
  [{ "repo_config.yaml.txt": "" }, /rename it repo_config.yaml/],
  [{ "Repo_Config.yml": "defaults: { window_environments: [live] }" }, /Repo_Config.yml:1: .*"live"/],
  [{ "repo_config.yaml": "repos: { a/b: {}, A/B: {} }" }, /A\/B is listed twice/],
])("refuses the operator's folder %j", (files, message) => {
  expect(() => loadOperatorConfig(tempDir(files))).toThrow(message);
});

test("refuses a file in place of the operator's folder", () => {
  expect(() => loadOperatorConfig(`${tempDir({ "a.yaml": "" })}/a.yaml`)).toThrow(/a.yaml is a file. Name the folder/);
});

test("environments are those of the operator's ladder, and freezes count at its end", () => {
  const operator = loadOperatorConfig(tempDir({ "trust_ladder_policy.yaml": OWN_POLICY }));
  const parse = (names: string) => parseWith("f", `window_environments: [${names}]`, operator.policy);
  expect(parse("uat, production").window_environments).toEqual(["uat", "production"]);
  expect(parse("staging, production").window_environments).toHaveLength(2);
  expect(() => parse("qa")).toThrow(/"qa"/);
  expect(resolveSettings(operator, "shop").window_environments).toEqual(["staging", "production", "live"]);
  expect(resolveSettings(loadOperatorConfig(), "shop").window_environments).toEqual(["staging", "production"]);
});

test("the freezes of the repository and of the operator all count", () => {
  const file = { defaults: { freeze_dates: ["2027-01-02"] }, repos: { shop: { freeze_dates: ["2027-01-03"] } } };
  const operator = loadOperatorConfig(tempDir({ "repo_config.yaml": JSON.stringify(file) }));
  const { freeze_dates } = resolveSettings(operator, "shop", { freeze_dates: ["2027-01-01"] });
  expect(freeze_dates).toEqual(["2027-01-01", "2027-01-02", "2027-01-03"]);
});
