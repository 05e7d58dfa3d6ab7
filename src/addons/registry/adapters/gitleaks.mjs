import { review } from "./review.mjs";

// Sentinel reads `gitleaks:allow` comments itself, and reports the new ones.
const OPTIONS = ["--no-banner", "--redact", "--exit-code=0", "--ignore-gitleaks-allow", "--report-format=json"];

review((run) => ({
  findings: run("gitleaks", "dir", ...OPTIONS, "--report-path=-", ".").map(
    ({ File, StartLine, EndLine, RuleID, Description }) => ({
      file: File,
      line: StartLine,
      end_line: EndLine,
      rule: RuleID,
      severity: RuleID.startsWith("generic") ? "medium" : "high",
      message: Description,
      cwe: "CWE-798",
    }),
  ),
}));
