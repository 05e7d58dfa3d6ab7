import { FileDiff, FlaskConical, type LucideIcon, Server, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import type { TestResults } from "../../../src/contracts/testing/test-results.ts";
import { SEVERITY_TONES, type Tone } from "../ui/badge.tsx";
import { duration, number, plural, sentenceCase } from "../ui/format.ts";
import { EvidenceLink } from "./anchor.tsx";
import { blockingFailures } from "./reasons.ts";
import { isActive } from "./standing.ts";

interface Fact {
  value: string;
  detail?: string;
  tone: Tone;
}

export const NOT_RUN: Record<NonNullable<TestResults["not_run"]>, string> = {
  no_tests_flag: "Switched off with --no-tests",
  no_runner: "No test runner was found",
  nothing_selected: "No test can be affected",
  audit: "An audit runs no tests",
};

function reviewFact({ review_report: report }: RunDocument): Fact | undefined {
  if (!report) return undefined;
  const { unchecked, unreviewed = [], dependencies, unscanned_shards } = report.coverage;
  const gaps = unchecked.length + unreviewed.length + dependencies.unchecked.length + unscanned_shards.length;
  const detail = gaps > 0 ? `${number(gaps)} not checked` : `Health ${report.pr_health_score} of 100`;
  const worst = report.findings[0]?.severity;
  if (!worst) return { value: "No findings", detail, tone: gaps > 0 ? "warn" : "good" };
  const others = report.findings.length - report.counts[worst];
  const value = `${number(report.counts[worst])} ${worst}${others > 0 ? `, ${number(others)} more` : ""}`;
  return { value, detail, tone: SEVERITY_TONES[worst] };
}

function testFact(run: RunDocument): Fact | undefined {
  const results = run.test_results;
  if (!results) return undefined;
  const { passed, failed, errors } = results.totals;
  const blocking = blockingFailures(run).length;
  if (blocking > 0) return { value: `${number(blocking)} failed`, detail: `${number(passed)} passed`, tone: "bad" };
  if (results.timed_out) return { value: "Timed out", tone: "bad" };
  if (results.stage_failure) return { value: "Could not run", tone: "bad" };
  if (results.not_run) return { value: "None ran", detail: NOT_RUN[results.not_run], tone: "neutral" };
  const value = `${number(passed)} passed`;
  if (results.disabled.length > 0) return { value, detail: `${results.disabled.length} switched off`, tone: "bad" };
  if (failed + errors > 0) return { value, detail: `${plural(failed + errors, "failure")} excused`, tone: "warn" };
  return { value, detail: `In ${duration(results.duration_seconds * 1000)}`, tone: "good" };
}

function changeFact({ change_profile: profile }: RunDocument): Fact | undefined {
  if (!profile) return undefined;
  const flags = [...new Set(profile.sensitive_flags.map(({ flag }) => flag.replaceAll("_", " ")))];
  const reach = `Reaches ${plural(profile.blast_radius.count, "module")}`;
  return {
    value: `${plural(profile.files.length, "file")}, +${number(profile.loc_added)} −${number(profile.loc_removed)}`,
    detail: flags.length > 0 ? `Touches ${flags.join(", ")}` : reach,
    tone: flags.length > 0 ? "warn" : "neutral",
  };
}

function environmentFact({ env_context: context }: RunDocument): Fact | undefined {
  if (!context) return undefined;
  const { freeze, deploy_window, incidents, env_stability } = context;
  const detail = incidents.count_7d > 0 ? `${plural(incidents.count_7d, "incident")} in 7 days` : "No recent incident";
  if (freeze.active) return { value: "Frozen", detail: freeze.reason, tone: "warn" };
  if (env_stability !== "stable") return { value: sentenceCase(env_stability), detail, tone: "warn" };
  if (deploy_window.risky) return { value: "Risky time to deploy", detail, tone: "warn" };
  return { value: "Stable", detail, tone: incidents.count_7d > 0 ? "warn" : "good" };
}

const FACTS: [label: string, section: string, icon: LucideIcon, read: (run: RunDocument) => Fact | undefined][] = [
  ["Review", "findings", ShieldCheck, reviewFact],
  ["Tests", "tests", FlaskConical, testFact],
  ["Change", "diff", FileDiff, changeFact],
  ["Environment", "environment", Server, environmentFact],
];

export function Facts({ run }: { run: RunDocument }): ReactNode {
  const missing: Fact = { value: isActive(run.state) ? "Waiting…" : "Not known", tone: "neutral" };
  return (
    <div className="facts">
      {FACTS.map(([label, section, Icon, read]) => {
        const fact = read(run) ?? missing;
        return (
          <EvidenceLink key={label} to={{ section }} className={`fact ${fact.tone}`}>
            <span className="fact-label">
              <Icon /> {label}
            </span>{" "}
            <strong>{fact.value}</strong> <span className="muted">{fact.detail}</span>
          </EvidenceLink>
        );
      })}
    </div>
  );
}
