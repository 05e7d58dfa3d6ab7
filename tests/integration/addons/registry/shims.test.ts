import { chmodSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "../../../../src/addons/registry/calls/command.ts";
import { openRegistry } from "../../../../src/addons/registry/registry.ts";
import { readManifest } from "../../../../src/cli/gateway/tool/manifest.ts";
import { readEnvironment } from "../../../../src/config/environment.ts";
import { findProgram } from "../../../../src/executors/toolchain.ts";
import { tempDir } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";

/** A version manager's folder, first on the PATH. Its `bandit` is a script for an interpreter of another version. */
function managerWith(manager: string, installs: string, answer = `${installs}/tools/bin/bandit`) {
  const root = tempDir({
    "shims/bandit": "#!/bin/sh\nexit 127\n",
    [`bin/${manager}`]: `#!/bin/sh\n[ "$*" = "which bandit" ] && echo "$(dirname "$(dirname "$0")")/${answer}"\n`,
    [`${installs}/3/bin/python`]: '#!/bin/sh\ncat "$(dirname "$0")/../lib/report.json"\n',
    [`${installs}/3/lib/report.json`]: '{"results": [], "errors": [{"filename": "0/module.py", "reason": "seen"}]}',
    [`${installs}/3/etc/token`]: "private",
    [`${installs}/tools/bin/.keep`]: "",
  });
  const script = join(root, installs, "tools/bin/bandit");
  writeFileSync(script, `#!${join(root, installs, "3/bin/python")}\n`);
  for (const path of ["shims/bandit", `bin/${manager}`, `${installs}/3/bin/python`]) chmodSync(join(root, path), 0o755);
  chmodSync(script, 0o755);
  vi.stubEnv("PATH", [join(root, "shims"), process.env.PATH].join(delimiter));
  return { root, script };
}

test.each([
  ["pyenv", "versions"],
  ["asdf", "installs"],
  ["mise", "installs"],
])("a shim of %s stands for the program that it would start", (manager, installs) => {
  const { script } = managerWith(manager, installs);
  expect(findProgram("bandit")).toBe(script);
});

test("a shim with no program behind it gives way to the next on the PATH", () => {
  const { root } = managerWith("pyenv", "versions", "versions/removed/bin/bandit");
  const next = tempDir({ bandit: "" });
  vi.stubEnv("PATH", [join(root, "shims"), next, "/usr/bin", "/bin"].join(delimiter));
  expect(findProgram("bandit")).toBe(join(next, "bandit"));
});

test.runIf(available("bwrap", "--version"))(
  "an adapter runs its analyser from behind a shim, and sees no more",
  async () => {
    const { root } = managerWith("pyenv", "versions");
    const registry = openRegistry({ db: undefined as never, environment: readEnvironment(), env: {}, hidden: [] });
    const input = JSON.stringify({ files: [{ path: "a.py", text: "" }] });
    const call = { input, timeoutMs: 100_000, signal: new AbortController().signal };
    const run = async (changes = {}) =>
      JSON.stringify(await runCommand(registry, { ...readManifest("bandit"), ...changes }, call));
    const listing = { command: ["find", root, "-type", "f"] };

    expect(await run()).toContain("seen");
    const visible = await run(listing);
    expect(visible).toContain("report.json");
    expect(visible).not.toContain("token");
    expect(await run({ ...listing, files: {} })).not.toContain("report.json");
  },
);
