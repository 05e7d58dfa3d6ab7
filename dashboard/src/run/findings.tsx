import { SearchX, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Finding } from "../../../src/contracts/review/findings.ts";
import { traceLabels } from "../../../src/contracts/review/flows.ts";
import type { ReviewReport } from "../../../src/contracts/review/review.ts";
import { Badge, SEVERITY_TONES, SeverityBadge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Path, Prose } from "../ui/code.tsx";
import { matches, SearchBox, Segments } from "../ui/controls.tsx";
import { Fold } from "../ui/fold.tsx";
import { plural, sentenceCase, shortSha } from "../ui/format.ts";
import { LongList } from "../ui/long-list.tsx";
import { Empty } from "../ui/notice.tsx";
import { type Anchor, anchorId, EvidenceLink, useArrival } from "./anchor.tsx";
import { FindingAdvice, Frame, RuleName, SuggestedPatch } from "./finding.tsx";
import { ModelNote } from "./model.tsx";
import { ReviewGaps } from "./review-gaps.tsx";

const SEARCH_FROM = 8;

interface FindingRowProps {
  finding: Finding;
  open: boolean;
  inDiff: boolean;
  action?: ReactNode;
}

function FindingRow({ finding, open, inDiff, action }: FindingRowProps): ReactNode {
  const summary = (
    <>
      <SeverityBadge severity={finding.severity} />
      <span className="row-main">
        <strong>
          <Prose text={finding.title} />
        </strong>{" "}
        <Path path={finding.file} line={finding.line_start} />
      </span>
      {finding.confidence && finding.confidence !== "high" && (
        <Badge>{sentenceCase(finding.confidence)} confidence</Badge>
      )}
      {finding.source === "llm" && <Badge tone="info">Model</Badge>}
    </>
  );
  return (
    <Fold id={anchorId({ section: "findings", item: finding.id })} summary={summary} open={open}>
      <div className="fold-body">
        <Frame finding={finding} />
        <FindingAdvice finding={finding} />
        <SuggestedPatch finding={finding} />
        <div className="meta">
          <RuleName finding={finding} />
          {traceLabels(finding).map((label) => (
            <span key={label}>{sentenceCase(label)}</span>
          ))}
          {finding.tool && <span>Found by {finding.tool}</span>}
          {finding.commit && <span>In commit {shortSha(finding.commit)}, not at the head</span>}
          {finding.cwe && <span>{finding.cwe}</span>}
          <span>
            Fingerprint <span className="path">{finding.fingerprint}</span>
          </span>
          {inDiff && <EvidenceLink to={{ section: "diff", item: finding.file }}>Show in the diff</EvidenceLink>}
          {action}
        </div>
      </div>
    </Fold>
  );
}

interface FindingsProps {
  report: ReviewReport;
  changedPaths: Set<string>;
  anchor: Anchor;
  actionFor?: (finding: Finding) => ReactNode;
}

export function Findings({ report, changedPaths, anchor, actionFor }: FindingsProps): ReactNode {
  const [severity, setSeverity] = useState("all");
  const [search, setSearch] = useState("");
  useArrival(anchor, "findings", (item) => {
    setSeverity(item && Object.hasOwn(SEVERITY_TONES, item) ? item : "all");
    setSearch("");
  });

  const all = report.findings;
  const of = (wanted: string): Finding[] => all.filter((finding) => wanted === "all" || finding.severity === wanted);
  const shown = of(severity).filter((each) =>
    matches(search, each.title, each.file, each.rule, each.cwe, ...traceLabels(each)),
  );
  const choices = ["all", ...Object.keys(SEVERITY_TONES)]
    .map((value) => ({ value, label: sentenceCase(value), count: of(value).length }))
    .filter(({ count }) => count > 0);
  const linked = (finding: Finding): boolean => anchor.section === "findings" && anchor.item === finding.id;
  const tools = (
    <>
      {choices.length > 2 && <Segments label="Severity" value={severity} choices={choices} onChange={setSeverity} />}
      {all.length >= SEARCH_FROM && <SearchBox label="Search findings" value={search} onChange={setSearch} />}
    </>
  );
  return (
    <Card id="findings" title="Findings" note={all.length > 0 && report.executive_summary} tools={tools}>
      {all.length === 0 && (
        <Empty icon={ShieldCheck} title="No findings">
          {plural(report.coverage.total_added_lines, "added line")}, {report.coverage.deterministic_coverage_pct}%
          checked.
        </Empty>
      )}
      {all.length > 0 && shown.length === 0 && <Empty icon={SearchX} title="No finding matches" />}
      <LongList key={severity + search} items={shown} pinned={linked}>
        {(finding, index) => (
          <FindingRow
            finding={finding}
            open={index === 0 || linked(finding)}
            inDiff={!finding.commit && changedPaths.has(finding.file)}
            action={actionFor?.(finding)}
          />
        )}
      </LongList>
      <ModelNote text={report.model?.summary} />
      <ReviewGaps report={report} />
    </Card>
  );
}
