import { isNoise, severityOf, weaknessOf } from "./python-checks.mjs";
import { review } from "./review.mjs";

// Sentinel reads `nosec` comments itself, and reports the new ones.
const OPTIONS = ["--recursive", "--quiet", "--exit-zero", "--ignore-nosec", "--format=json"];

review(
  (run) => {
    const { results, errors } = run("bandit", ...OPTIONS, ".");
    const findings = results.flatMap(({ test_id, filename, line_number, line_range, issue_text, issue_cwe }) => {
      const number = test_id.slice(1);
      if (isNoise(number)) return [];
      const cwe = weaknessOf(number) ?? (issue_cwe.id ? `CWE-${issue_cwe.id}` : undefined);
      const place = { file: filename, line: line_number, end_line: Math.max(line_number, line_range.at(-1)) };
      return { ...place, rule: test_id, severity: severityOf(number), message: issue_text, cwe };
    });
    return { findings, unchecked: errors.map(({ filename, reason }) => ({ path: filename, reason })) };
  },
  () => "module.py",
);
