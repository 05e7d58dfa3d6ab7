import { FileDiff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { ChangedFile, ChangeProfile } from "../../../src/contracts/change/change-profile.ts";
import type { Finding } from "../../../src/contracts/review/findings.ts";
import { Badge, SEVERITY_TONES, SeverityBadge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { CodeLine, Path, Prose } from "../ui/code.tsx";
import { matches, SearchBox } from "../ui/controls.tsx";
import { Fold } from "../ui/fold.tsx";
import { number, plural, sentenceCase, shortSha, visible } from "../ui/format.ts";
import { LongList } from "../ui/long-list.tsx";
import { Empty } from "../ui/notice.tsx";
import { type Anchor, anchorId, useArrival } from "./anchor.tsx";
import { type DiffLine, diffLines } from "./diff-lines.ts";
import { FindingAdvice } from "./finding.tsx";
import { ModelNote } from "./model.tsx";

const FILES_OPEN = 3;
const FILES_SHOWN = 15;
const LINES_SHOWN = 120;
const FINDINGS_INLINE = 20;

function InlineFinding({ finding }: { finding: Finding }): ReactNode {
  return (
    <div className={`inline-finding ${SEVERITY_TONES[finding.severity]}`}>
      <p>
        <SeverityBadge severity={finding.severity} />{" "}
        <strong>
          <Prose text={finding.title} />
        </strong>
      </p>
      <FindingAdvice finding={finding} />
    </div>
  );
}

function whyNoLines({ kind, mode_change, patch_elided, old_path }: ChangedFile): string {
  if (patch_elided) return "The run does not keep this file's lines. Read them in the repository.";
  if (kind !== "text") return `${sentenceCase(kind)}: there are no lines to show.`;
  if (mode_change) return `The mode changed from ${mode_change.from} to ${mode_change.to}.`;
  return old_path ? "Renamed, with the same content." : "There are no lines to show.";
}

export function FileLines({ file, findings }: { file: ChangedFile; findings: Finding[] }): ReactNode {
  const lines = useMemo(() => diffLines(file.hunks), [file]);
  const inline = findings.slice(0, FINDINGS_INLINE);
  const numbers = new Set(lines.map((line) => line.after));
  const at = (line: DiffLine): Finding[] => inline.filter((finding) => finding.line_start === line.after);
  const cards = (list: Finding[]): ReactNode => list.map((each) => <InlineFinding key={each.id} finding={each} />);
  return (
    <div className="code">
      {lines.length === 0 && <p className="hunk">{whyNoLines(file)}</p>}
      <LongList items={lines} first={LINES_SHOWN} step={500} pinned={(line) => at(line).length > 0}>
        {(line, index) => (
          <>
            {line.startsHunk && index > 0 && <p className="hunk">⋯</p>}
            <CodeLine {...line} marked={at(line).length > 0} plain={file.language === "other"} />
            {cards(at(line))}
          </>
        )}
      </LongList>
      {cards(inline.filter((finding) => !numbers.has(finding.line_start)))}
      {findings.length > inline.length && (
        <p className="hunk">{plural(findings.length - inline.length, "more finding")} in this file, under Findings.</p>
      )}
    </div>
  );
}

export function FileSummary({ file, findings }: { file: ChangedFile; findings: Finding[] }): ReactNode {
  return (
    <>
      <span className="row-main file-name">
        <Path path={file.old_path ? `${file.old_path} → ${file.path}` : file.path} />
        {file.change_type !== "modified" && <Badge>{sentenceCase(file.change_type)}</Badge>}
        {findings[0] && <Badge tone={SEVERITY_TONES[findings[0].severity]}>{plural(findings.length, "finding")}</Badge>}
      </span>
      <span className="line-counts">
        <span className="good">+{number(file.loc_added)}</span> <span className="bad">−{number(file.loc_removed)}</span>
      </span>
    </>
  );
}

interface DiffProps {
  profile: ChangeProfile;
  description: string;
  findings?: Finding[];
  anchor: Anchor;
}

export function Diff({ profile, description, findings, anchor }: DiffProps): ReactNode {
  const [search, setSearch] = useState("");
  useArrival(anchor, "diff", () => setSearch(""));
  // Findings come worst first, so files do too.
  const files = useMemo(() => {
    const byPath = new Map(profile.files.map((file) => [file.path, { file, findings: [] as Finding[] }]));
    // A finding in an earlier commit has that commit's line numbers.
    for (const finding of findings ?? []) if (!finding.commit) byPath.get(finding.file)?.findings.push(finding);
    const order = new Set([...(findings ?? []).map((finding) => finding.file), ...byPath.keys()]);
    return [...order].flatMap((path) => byPath.get(path) ?? []);
  }, [profile, findings]);

  const linked = ({ file }: { file: ChangedFile }): boolean => anchor.section === "diff" && anchor.item === file.path;
  const head = profile.uncommitted ? "the working tree" : shortSha(profile.head_sha);
  return (
    <Card
      id="diff"
      title="Diff"
      note={`${plural(files.length, "file")}, from ${shortSha(profile.base_sha)} to ${head}`}
      tools={files.length > FILES_SHOWN && <SearchBox label="Search files" value={search} onChange={setSearch} />}
    >
      {description.trim() && (
        <Fold summary={<strong>The author's description</strong>}>
          <p className="notes description">{visible(description.trim())}</p>
        </Fold>
      )}
      <ModelNote text={profile.model_note} />
      {files.length === 0 && <Empty icon={FileDiff} title="Nothing changed" />}
      <LongList
        key={search}
        items={files.filter(({ file }) => matches(search, file.path))}
        first={FILES_SHOWN}
        pinned={linked}
      >
        {(entry, index) => (
          <Fold
            key={entry.file.path}
            id={anchorId({ section: "diff", item: entry.file.path })}
            summary={<FileSummary {...entry} />}
            open={linked(entry) || (index < FILES_OPEN && !["lockfile", "generated"].includes(entry.file.role))}
          >
            <FileLines {...entry} />
          </Fold>
        )}
      </LongList>
    </Card>
  );
}
