import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { maskedOutput } from "../../../src/graph/mask.ts";
import { sentinel } from "../../support/cli.ts";
import { toolContext } from "../../support/context.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";
import { HEX, randomText, stripeKey } from "../../support/secrets.ts";

const failing = (failure_message: string) => ({ cases: [{ test_id: "test_app.py::test_key", failure_message }] });

test("masks the secrets that a test can reach and the change did not touch, and nothing else", async () => {
  const key = () => randomText(32);
  const committed = { code: key(), lowerCase: randomText(32, "bcdfghjkqvwxz"), setting: key() };
  const own = {
    dotenv: key(),
    unnamed: key(),
    weak: "Tr0ub4dor",
    nested: key(),
    linked: key(),
    file: randomText(40, HEX),
  };
  const variables = { DEPLOY_TOKEN: key(), DB_PASSWORD: "hunter2hunter", url: randomText(14) };
  const repo = tempRepo({
    base: {
      ".gitignore": ".env*\nsecrets/\nnode_modules/\n",
      "app/config.py": `API_SECRET = "${committed.code}"\nBUILD = "${own.file.slice(0, 9)}"\n`,
    },
    head: { "README.md": "Two\n" },
  });
  repo.write({
    ".env": `\uFEFFexport API_SECRET="${own.dotenv}"\r\nMAILER=${own.unnamed}\r\nADMIN_PASSWORD='${own.weak}' # ours\r\nSECRET_KEY=Development\r\nREGION=eu-central-1\r\n`,
    "secrets/prod/keys.json": JSON.stringify({ client_secret: own.nested }),
    "secrets/token": `${own.file}\n`,
  });
  symlinkSync(join(tempDir({ shared: `TOKEN=${own.linked}\n` }), "shared"), join(repo.dir, ".env.local"));
  symlinkSync(join(repo.dir, "secrets"), join(repo.dir, "secrets/loop"));
  vi.stubEnv("DEPLOY_TOKEN", variables.DEPLOY_TOKEN);
  vi.stubEnv("DB_PASSWORD", variables.DB_PASSWORD);
  vi.stubEnv("BROKER", `amqp://app:${variables.url}@queue.acme.io/jobs`);
  const harmless = {
    POSTGRES_PASSWORD: "postgres",
    TOKEN_ENDPOINT: "https://login.acme.io/oauth2/v2",
    GOOGLE_APPLICATION_CREDENTIALS: repo.dir,
    TOKEN_LIFETIME: "86400000",
    BUILD_ID: key(),
  };
  for (const [name, value] of Object.entries(harmless)) vi.stubEnv(name, value);
  const projects = [{ path: ".", env: { SERVICE_TOKEN: committed.setting, SERVICE_KEY: committed.lowerCase } }];
  const context = await toolContext(repo, { settings: { projects } });
  const shown = async (usersOwn: boolean, values: string[]) =>
    (await maskedOutput(context, { usersOwn }, failing(values.join(" and ")))).cases[0]!.failure_message.split(" and ");

  const [shared, users] = [Object.values(committed), [...Object.values(own), ...Object.values(variables)]];
  expect(await shown(true, [...shared, ...users])).toEqual([...shared, ...users].map(() => "[redacted]"));
  const ordinary = [...Object.values(harmless), "Development", "eu-central-1", repo.headSha, "app/config.py:1", key()];
  expect(await shown(true, ordinary)).toEqual(ordinary);
  // A server's tests cannot read its variables, so to mask one would only confirm a guess.
  expect(await shown(false, [committed.code, variables.DEPLOY_TOKEN])).toEqual(["[redacted]", variables.DEPLOY_TOKEN]);

  const passed = { cases: [{ test_id: `test_app.py::test_login[${own.dotenv}]` }] };
  expect(await maskedOutput(context, { usersOwn: true }, passed)).toEqual({
    cases: [{ test_id: "test_app.py::test_login[[redacted]]" }],
  });
});

/** Every stretch of `length` characters of the keys that `text` holds. */
const piecesIn = (text: string, keys: string[], length = 8) =>
  keys
    .flatMap((key) => [...key.slice(length - 1)].map((_, at) => key.slice(at, at + length)))
    .filter((piece) => text.includes(piece));

test.runIf(available("python3", "-m", "pytest", "--version"))(
  "no report of a failing pytest run holds a key, or the ends that pytest leaves of one",
  async () => {
    const keys = [randomText(48), randomText(40, HEX), randomText(64), randomText(32)];
    const tests = `import os\nimport app\n
def test_equal():\n    assert app.API_SECRET == app.wanted()\n
def test_within():\n    assert {"key": os.environ["DEPLOY_TOKEN"]} == {"key": app.wanted()}\n
def test_dotenv():\n    assert not open(".env").read().split("=")[1].startswith(app.wanted()[:0]) or app.wanted() == "a"\n
def test_near():\n    key = app.API_SECRET\n    assert key == key[:24] + app.wanted() + key[25:]\n`;
    const app = `from config import API_SECRET\n\ndef wanted():\n    return "a"\n`;
    const repo = tempRepo({
      base: {
        ".gitignore": ".env\n",
        ".sentinel.yaml": `projects: [{ path: ., env: { SERVICE_TOKEN: ${keys[3]} } }]\n`,
        "pytest.ini": "[pytest]\n",
        "config.py": `API_SECRET = "${keys[0]}"\n`,
        "app.py": app,
        "test_app.py": tests,
      },
      head: { "app.py": app.replace('"a"', '"-"') },
    });
    repo.write({ ".env": `MAIL_TOKEN=${keys[1]}\n` });
    const { stdout, stderr } = await sentinel(["check", "--base", "main", "--format", "json"], {
      cwd: repo.dir,
      env: { DEPLOY_TOKEN: keys[2] },
    });
    const { test_results, inputs } = JSON.parse(stdout);
    expect(test_results.totals.failed).toBe(4);
    expect(test_results.cases[0].failure_message).toContain("assert '[redacted]...[redacted]' == '-'");
    expect(inputs.settings.projects[0].env).toEqual({ SERVICE_TOKEN: "[redacted]" });
    expect(piecesIn(stdout + stderr, keys)).toEqual([]);
  },
);

test("the output of a setup that fails holds no key", async () => {
  const key = randomText(32);
  const repo = tempRepo({
    base: {
      ".sentinel.yaml": "setup: echo refused $REGISTRY_TOKEN; exit 1\n",
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    },
    head: { "a.test.js": "" },
  });
  const { stdout } = await sentinel(["check", "--base", "main"], { cwd: repo.dir, env: { REGISTRY_TOKEN: key } });
  expect(stdout).toContain("refused [redacted]");
  expect(stdout).not.toContain(key);
});

test("a suite that cannot be learnt is quoted without its key", async () => {
  const key = randomText(32);
  const repo = tempRepo({
    base: {
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "a.test.js": `require("node:test")("signs in", () => { throw new Error("refused " + process.env.MAIL_TOKEN); });\n`,
    },
  });
  const { stderr } = await sentinel(["learn"], { cwd: repo.dir, env: { MAIL_TOKEN: key } });
  expect(stderr).toContain("refused [redacted]");
  expect(stderr).not.toContain(key);
});

test("masks a secret in any flow of a finding", async () => {
  const key = stripeKey();
  const routes = ["name", key].map((field, at) => `app.get("/${at}", (req, res) => count(req.query["${field}"]));`);
  const app = ['import { exec } from "child_process";', 'const count = (file) => exec("wc " + file);', ...routes];
  const { dir } = tempRepo({ head: { "app.js": app.join("\n") } });
  const { stdout } = await sentinel(["check", dir, "--no-tests", "--format", "json"]);
  const [injection] = JSON.parse(stdout).review_report.findings.filter((each: any) => each.flow);
  expect(injection.other_flows).toMatchObject([
    [{ line: 4, note: expect.stringContaining("[redacted]") }, { line: 2 }],
  ]);
  expect(stdout).not.toContain(key);
});
