import { review } from "./review.mjs";

// Sentinel reads `gitleaks:allow` comments itself, and reports the new ones.
const OPTIONS = ["--no-banner", "--redact", "--exit-code=0", "--ignore-gitleaks-allow", "--report-format=json"];

review((run) => ({
  findings: run("gitleaks", "dir", ...OPTIONS, "--report-path=-", ".")
    // A rule that goes by a file's name alone gives no line.
    .map(({ File, StartLine, EndLine, RuleID, Description }) => ({
      file: File,
      line: Math.max(StartLine, 1),
      end_line: Math.max(EndLine, 1),
      rule: RuleID,
      severity: RuleID.startsWith("generic") ? "medium" : "high",
      message: Description,
      cwe: "CWE-798",
    })),
}));
