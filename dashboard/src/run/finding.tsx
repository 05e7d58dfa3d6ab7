import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Finding } from "../../../src/contracts/review/findings.ts";
import { CodeLine, Output, Path, Prose } from "../ui/code.tsx";

export function Frame({ finding: { frame, line_start, line_end } }: { finding: Finding }): ReactNode {
  if (!frame) return null;
  const lines = frame.lines.map((text, index) => ({ text, after: frame.first_line + index }));
  return (
    <div className="code framed">
      {lines.map((line) => (
        <CodeLine key={line.after} {...line} marked={line.after >= line_start && line.after <= line_end} />
      ))}
    </div>
  );
}

export function SuggestedPatch({ finding: { suggested_patch: patch } }: { finding: Finding }): ReactNode {
  if (!patch) return null;
  return (
    <>
      <p className="muted">The model suggests this patch. It applies and parses, and has not been tested.</p>
      <Output text={patch} />
    </>
  );
}

/** What is wrong, how input gets there, and the fix. */
export function FindingAdvice({ finding }: { finding: Finding }): ReactNode {
  return (
    <>
      <p>
        <Prose text={finding.explanation} />
      </p>
      {finding.flow && finding.flow.length > 0 && (
        <ol className="flow" aria-label="Flow from source to sink">
          {finding.flow.map(({ file, line, note }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a flow can pass the same place twice
            <li key={index}>
              <span>
                <Prose text={note} />
              </span>{" "}
              <Path path={file} line={line} />
            </li>
          ))}
        </ol>
      )}
      {finding.fix_suggestion && (
        <p className="fix">
          <Wrench role="img" aria-label="Fix" />
          <span>
            <Prose text={finding.fix_suggestion} />
          </span>
        </p>
      )}
    </>
  );
}
