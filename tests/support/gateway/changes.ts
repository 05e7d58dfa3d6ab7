import { randomBytes } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../gateway-client.ts";
import { type Files, tempDir, tempRepo } from "../repo.ts";

/** Commits `files` to main, so that promoting them can act. The default change is to docs, which runs no tests. */
export function merged(files: Files = { "README.md": "Two\n" }, base: Files = {}) {
  const repo = tempRepo({ base: { "README.md": "One\n", ...base } });
  return { ...repo, headSha: repo.commit(files) };
}

/** The same, on the branch `change`. */
export function proposed(files: Files = { "README.md": "Two\n" }, base: Files = {}) {
  return tempRepo({ base: { "README.md": "One\n", ...base }, head: files });
}

/** Fires `gate_changed`, so the change escalates with nothing else against it. */
export const gateEdit = (): Files => ({ ".sentinel.yaml": `# ${randomBytes(4).toString("hex")}\nsmoke_set: []\n` });

/** A project on `node --test` whose one test has this body. */
export function projectTesting(body: string): Files {
  return {
    "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }),
    "test/shop.test.js": `import assert from "node:assert";\nimport test from "node:test";\ntest("works", async () => { ${body} });\n`,
  };
}

/** Settings under which today is frozen in `environment`. */
export function frozen(environment: string): Files {
  return { ".sentinel.yaml": `freeze_dates: [{ from: 2000-01-01, to: 2999-01-01, environments: [${environment}] }]\n` };
}

/** A project whose test waits until it is released. */
export function pausedProject() {
  const dir = tempDir();
  const [started, released] = [join(dir, "started"), join(dir, "released")];
  const files = projectTesting(`
    const fs = await import("node:fs");
    fs.writeFileSync(${JSON.stringify(started)}, "");
    while (fs.existsSync(${JSON.stringify(started)}) && !fs.existsSync(${JSON.stringify(released)})) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }`);
  return { files, started: () => eventually(() => existsSync(started)), release: () => writeFileSync(released, "") };
}
