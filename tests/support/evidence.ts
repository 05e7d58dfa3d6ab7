import type { ChangedFile } from "../../src/contracts/change/change-profile.ts";
import type { Finding, Severity } from "../../src/contracts/review/findings.ts";
import type { TestCase } from "../../src/contracts/testing/test-results.ts";
import type { Evidence } from "../../src/tools/decision/evidence.ts";
import { healthScore } from "../../src/tools/review/health.ts";
import { ENVELOPE, testEvent, testInputs } from "./context.ts";

/** One fact added to the evidence, in place. */
export type Fact = (evidence: Full) => unknown;
type Full = { [Name in keyof Evidence]: NonNullable<Evidence[Name]> };

export const changedFile = (fields: Partial<ChangedFile> = {}): ChangedFile => ({
  path: "src/cart.py",
  language: "python",
  change_type: "modified",
  role: "code",
  kind: "text",
  loc_added: 1,
  loc_removed: 0,
  hunks: [],
  functions_changed: [],
  ...fields,
});

export const aFinding = (severity: Severity, fields: Partial<Finding> = {}): Finding => ({
  id: "SEC-001",
  kind: "security",
  rule: "python/sql-injection",
  category: "owasp:sqli",
  severity,
  file: "src/cart.py",
  line_start: 3,
  line_end: 3,
  title: "SQL injection",
  explanation: "Request input reaches a query.",
  fix_suggestion: "Pass it as a parameter.",
  source: "tool",
  fingerprint: "f",
  ...fields,
});

export const finding =
  (severity: Severity, count = 1, fields: Partial<Finding> = {}): Fact =>
  ({ review_report: report }) => {
    for (let made = 0; made < count; made++) {
      report.findings.push(
        aFinding(severity, { id: `SEC-${`${report.findings.length + 1}`.padStart(3, "0")}`, ...fields }),
      );
    }
    report.counts[severity] += count;
    report.pr_health_score = healthScore(report.findings);
  };

export const failure =
  (test_id: string, fields: Partial<TestCase> = {}): Fact =>
  ({ test_results }) =>
    test_results.cases.push({ test_id, status: "failed", duration_ms: 1, ...fields });

export const flag =
  (name: string): Fact =>
  ({ change_profile }) =>
    change_profile.sensitive_flags.push({ flag: name, matched_by: `path/${name}`, files: [`src/${name}.py`] });

export const transition =
  (from_env: string, to_env: string): Fact =>
  ({ event }) =>
    Object.assign(event.target_transition, { from_env, to_env });

export const set =
  <Name extends keyof Full>(name: Name, fields: Partial<Full[Name]>): Fact =>
  (evidence) =>
    Object.assign(evidence[name], structuredClone(fields));

export const crash: Fact = ({ stage_failures }) =>
  stage_failures.push({ stage: "quality", kind: "error", message: "boom" });

let inputs: Evidence["inputs"] | undefined;

/** A small, clean, tested change from dev to test, and then the given facts. */
export function evidenceWith(...facts: Fact[]) {
  inputs ??= testInputs();
  const evidence: Full = {
    event: testEvent(),
    inputs: structuredClone(inputs),
    stage_failures: [],
    change_profile: {
      ...ENVELOPE,
      base_sha: "b".repeat(40),
      head_sha: "a".repeat(40),
      uncommitted: false,
      files: [changedFile()],
      new_functions: [],
      classification: "mixed",
      loc_added: 1,
      loc_removed: 0,
      blast_radius: { direct: [], transitive: [], count: 0 },
      sensitive_flags: [],
      gate_files: [],
    },
    review_report: {
      ...ENVELOPE,
      executive_summary: "",
      findings: [],
      suppressed: [],
      pr_health_score: 100,
      recommendation: "approve",
      counts: { critical: 0, high: 0, medium: 0, low: 0 },
      coverage: {
        total_added_lines: 1,
        llm_reviewed_lines: 0,
        deterministic_coverage_pct: 100,
        shards: 1,
        unscanned_shards: [],
        unchecked: [],
        limited: [],
        dependencies: { checked: 0, unchecked: [], skipped: [] },
      },
    },
    test_plan: {
      ...ENVELOPE,
      selected: [{ test_id: "tests/test_cart.py", reason: "imports src/cart.py", mapping_source: "import_graph" }],
      run_all: false,
      smoke_set: [],
      excluded_summary: "",
      selection_confidence: "high",
      estimated_runtime_seconds: 1,
      total_test_files: 4,
      notes: [],
    },
    test_results: {
      ...ENVELOPE,
      runner: "pytest",
      command: "pytest",
      totals: { passed: 1, failed: 0, skipped: 0, errors: 0 },
      cases: [{ test_id: "tests/test_cart.py::test_total", status: "passed", duration_ms: 1 }],
      runs: [],
      disabled: [],
      coverage_delta: {},
      duration_seconds: 1,
      timed_out: false,
    },
    env_context: {
      ...ENVELOPE,
      target_env: "test",
      incidents: { count_7d: 0, count_30d: 0 },
      deploy_window: { risky: false },
      freeze: { active: false },
      rollback: false,
      env_stability: "stable",
      batch_size_commits: 1,
      flags: [],
      summary: "test: calm.",
    },
  };
  for (const fact of facts) fact(evidence);
  return evidence;
}
