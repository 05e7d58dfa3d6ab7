// Other analysers, on the same trials. Each reads one file or package at a time, so it is given only a case's own.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";

function output(command, args, cwd, env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
  const { error, stdout, stderr } = spawnSync(command, args, options);
  if (error) throw error;
  if (!stdout && stderr.includes("panic")) throw new Error(`${command} failed: ${stderr.slice(0, 300)}`);
  return stdout ? JSON.parse(stdout) : {};
}

const finding = (rule, cwe, severity, file, first, last = first) => ({
  rule,
  cwe: Number(cwe),
  severity: severity.toLowerCase(),
  places: [{ file, first, last }],
});

function bandit(folder) {
  const { results } = output("bandit", ["--recursive", "--quiet", "--format", "json", "."], folder);
  return results.map(({ test_id, issue_cwe, issue_severity, filename, line_range }) =>
    finding(test_id, issue_cwe.id, issue_severity, relative(".", filename), line_range[0], line_range.at(-1)),
  );
}

/** Only the standard library is resolved: other packages are not downloaded. */
function gosec(folder) {
  writeFileSync(join(folder, "go.mod"), "module trial\n\ngo 1.22\n");
  const env = { GOPROXY: "off", GOTOOLCHAIN: "local", CGO_ENABLED: "0" };
  const { Issues } = output("gosec", ["-fmt=json", "-log=/dev/null", "./..."], folder, env);
  return (Issues ?? []).map(({ rule_id, cwe, severity, file, line }) => {
    // It files a request to a variable address under argument injection.
    const kind = rule_id === "G107" ? 918 : cwe.id;
    return finding(rule_id, kind, severity, relative(folder, file), ...line.split("-").map(Number));
  });
}

/** The plugin gives neither a CWE nor a severity. Every warning counts as high, as it does where warnings fail a build. */
const ESLINT_CWES = {
  "detect-child-process": 78,
  "detect-disable-mustache-escape": 79,
  "detect-eval-with-expression": 95,
  "detect-no-csrf-before-method-override": 352,
  "detect-non-literal-fs-filename": 22,
  "detect-non-literal-regexp": 1333,
  "detect-non-literal-require": 94,
  "detect-object-injection": 1321,
  "detect-pseudoRandomBytes": 338,
  "detect-unsafe-regex": 1333,
};

function eslint(folder, files) {
  const load = createRequire(import.meta.url);
  const config = {
    files: ["**/*.{js,jsx,mjs,cjs,ts,tsx}"],
    languageOptions: { parser: load("@typescript-eslint/parser"), parserOptions: { ecmaFeatures: { jsx: true } } },
    linterOptions: { noInlineConfig: true },
    plugins: { security: load("eslint-plugin-security") },
    rules: Object.fromEntries(Object.keys(ESLINT_CWES).map((rule) => [`security/${rule}`, "warn"])),
  };
  const linter = new (load("eslint").Linter)({ cwd: folder });
  return files.flatMap((file) =>
    linter.verify(readFileSync(join(folder, file), "utf8"), [config], file).flatMap(({ ruleId, line, endLine }) => {
      const cwe = ESLINT_CWES[ruleId?.slice("security/".length)];
      return cwe ? finding(ruleId, cwe, "high", file, line, endLine) : [];
    }),
  );
}

export const PEERS = {
  bandit: { language: "python", scan: bandit },
  gosec: { language: "go", scan: gosec },
  eslint: { language: "javascript", scan: eslint },
};

/** A peer's findings at one commit, in the files that hold a case's places or that its fix changes. */
export function runPeer(name, clone, { before, fix, places }, commit) {
  const git = (...args) => execFileSync("git", ["-C", clone, ...args], { maxBuffer: 1 << 28 });
  const paths = (...args) =>
    git(...args)
      .toString()
      .split("\0")
      .filter(Boolean);
  const own = [...places.map(({ file }) => file), ...paths("diff", "--name-only", "-z", before, fix)];
  const unitOf = (path) => (path.endsWith(".go") ? dirname(path) : path);
  const units = new Set(own.map(unitOf));
  const files = paths("ls-tree", "-r", "--name-only", "-z", commit).filter(
    (path) => /\.(py|go|[cm]?[jt]sx?)$/.test(path) && !/[.-]min\.js$/.test(path) && units.has(unitOf(path)),
  );
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sentinel-bench-")));
  try {
    for (const path of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), git("show", `${commit}:${path}`));
    }
    return { findings: PEERS[name].scan(folder, files) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
