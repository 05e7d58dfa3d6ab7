import { isNoise, severityOf, weaknessOf } from "./python-checks.mjs";
import { review } from "./review.mjs";

// Sentinel reads suppression comments itself, and reports the new ones.
const OPTIONS = ["--isolated", "--no-cache", "--exit-zero", "--ignore-noqa", "--select=S", "--output-format=json"];

review(
  (run) => {
    const [findings, unchecked] = [[], []];
    for (const { code, filename, location, end_location, message } of run("ruff", "check", ...OPTIONS, ".")) {
      const number = /^S(\d+)$/.exec(code)?.[1];
      const place = { file: filename, line: location.row, end_line: end_location.row };
      if (number === undefined) unchecked.push({ path: filename, reason: message });
      else if (!isNoise(number)) {
        findings.push({ ...place, rule: code, severity: severityOf(number), message, cwe: weaknessOf(number) });
      }
    }
    return { findings, unchecked };
  },
  () => "module.py",
);
