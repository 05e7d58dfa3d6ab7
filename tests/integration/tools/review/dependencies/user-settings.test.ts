import { expect, test, vi } from "vitest";
import { readEnvironment } from "../../../../../src/config/environment.ts";
import { checkDependencies } from "../../../../../src/tools/review/dependencies/index.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempDir, tempRepo, writeFiles } from "../../../../support/repo.ts";
import { advisory, checkChange, fakeOsv, npmLock, osvFolder } from "../../../../support/review/dependencies/support.ts";

const CORP = "https://packages.example.com/";
const NPM = { "package.json": '{ "dependencies": { "@corp/pay": "1.0.0", "open": "1.0.0" } }' };
const PIP = { "requirements.txt": "pay==1.0\n" };
const GO = { "go.mod": "module example.org/shop\nrequire git.corp/team/pay v1.0.0\nrequire git.corpus/open v1.0.0\n" };

function userWith(home: Files, variables: NodeJS.ProcessEnv = {}) {
  vi.stubEnv("HOME", tempDir(home));
  return { ...readEnvironment(variables).userSettings!, system: [] };
}

test.each<[Files, Files, NodeJS.ProcessEnv, string, string]>([
  [NPM, { ".npmrc": `\ufeff; mine\r\n@corp:registry = ${CORP}\r\n` }, {}, "open", ""],
  [NPM, { ".yarnrc": `"@corp:registry" "${CORP}"` }, {}, "open", ""],
  [NPM, { ".yarnrc.yml": `npmScopes: { corp: { npmRegistryServer: "${CORP}" } }` }, {}, "open", ""],
  [NPM, { ".config/pnpm/rc": `@corp:registry=${CORP}` }, {}, "open", ""],
  [NPM, { ".bunfig.toml": `[install.scopes]\n"@corp" = { url = "${CORP}" }` }, {}, "open", ""],
  [NPM, {}, { "npm_config_@corp:registry": CORP }, "open", ""],
  [NPM, {}, { NPM_CONFIG_REGISTRY: CORP }, "", "@corp/pay open"],
  [NPM, { ".bunfig.toml": "[broken" }, {}, "", "@corp/pay open"],
  [NPM, { ".npmrc": `registry=https://registry.npmmirror.com\n#@corp:registry=${CORP}` }, {}, "@corp/pay open", ""],
  [
    {
      "package-lock.json": npmLock({ open: { version: "1.0.0", resolved: "https://registry.npmjs.org/open/-/o.tgz" } }),
    },
    { ".npmrc": `registry=${CORP}` },
    {},
    "open",
    "",
  ],
  [PIP, { ".config/pip/pip.conf": `[global]\nextra_index_url =\n  https://pypi.org/simple\n  ${CORP}` }, {}, "", "pay"],
  [PIP, { ".config/uv/uv.toml": `[[index]]\nurl = "${CORP}"` }, {}, "", "pay"],
  [PIP, {}, { PIP_EXTRA_INDEX_URL: CORP }, "", "pay"],
  [PIP, {}, { UV_INDEX: `corp=${CORP}` }, "", "pay"],
  [
    PIP,
    { ".pip/pip.conf": `[global]\nindex-url = https://pypi.org/simple\nproxy = ${CORP}` },
    { PIP_FIND_LINKS: "/wheels" },
    "pay",
    "",
  ],
  [GO, { ".config/go/env": "GOPRIVATE=*.other,git.corp\n" }, {}, "git.corpus/open", ""],
  [GO, {}, { GOPROXY: CORP, GONOSUMDB: "git.corp/*" }, "git.corpus/open", ""],
  [GO, {}, { GOPROXY: `${CORP},direct` }, "", "git.corp/team/pay git.corpus/open"],
  [GO, {}, { GOPRIVATE: "*" }, "", "git.corp/team/pay git.corpus/open"],
  [GO, {}, { GOPROXY: "https://goproxy.cn,direct" }, "git.corp/team/pay git.corpus/open", ""],
])("for %j, with %j and %j, OSV hears %j and %j is unchecked", async (head, home, variables, heard, unchecked) => {
  const osv = await fakeOsv([], {});
  const { coverage } = await checkChange({ head }, { ...osv.environment, userSettings: userWith(home, variables) });
  expect(osv.asked.map((key) => key.split(" ")[1]).join(" ")).toBe(heard);
  expect(coverage.unchecked.map(({ name }) => name).join(" ")).toBe(unchecked);
});

test("the packages of a user's mirror are checked against the local copy", async () => {
  const osvDir = osvFolder([advisory("GHSA-1", "PyPI pay", "introduced 0")]);
  const { findings } = await checkChange(
    { head: PIP },
    { osvDir, userSettings: userWith({}, { PIP_INDEX_URL: CORP }) },
  );
  expect(findings).toHaveLength(1);
});

test("an .npmrc that is not committed counts", async () => {
  const [repo, osv] = [tempRepo({ head: NPM }), await fakeOsv([], {})];
  writeFiles(repo.dir, { ".npmrc": `@corp:registry=${CORP}` });
  const context = await toolContext(repo);
  await checkDependencies({
    ...context,
    environment: { ...context.environment, ...osv.environment, userSettings: userWith({}) },
  });
  expect(osv.asked).toEqual(["npm open 1.0.0"]);
});

test("private_packages covers every spelling of a PyPI name", async () => {
  const osv = await fakeOsv([], {});
  await checkChange({ head: { "requirements.txt": "Corp.Pay==1\ncorpus==1\n" } }, osv.environment, {
    private_packages: ["corp_*"],
  });
  expect(osv.asked).toEqual(["PyPI corpus 1"]);
});
