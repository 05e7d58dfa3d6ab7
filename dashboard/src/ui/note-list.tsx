import type { ReactNode } from "react";
import { Badge, type Tone } from "./badge.tsx";
import { Path, Prose } from "./code.tsx";
import { Fold } from "./fold.tsx";
import { number } from "./format.ts";
import { LongList } from "./long-list.tsx";

interface NoteListProps {
  title: string;
  /** A list with a tone matters to the verdict, and starts open. */
  tone?: Tone;
  notes: { path: string; reason?: string }[];
}

/** A folded list of paths, each with a remark. An empty one is left out. */
export function NoteList({ title, tone, notes }: NoteListProps): ReactNode {
  if (notes.length === 0) return null;
  const summary = (
    <>
      <strong>{title}</strong>
      <Badge tone={tone}>{number(notes.length)}</Badge>
    </>
  );
  return (
    <Fold summary={summary} open={tone !== undefined}>
      <div className="notes">
        <LongList items={notes}>
          {({ path, reason = "" }) => (
            <p>
              <Path path={path} />{" "}
              <span className="muted">
                <Prose text={reason} />
              </span>
            </p>
          )}
        </LongList>
      </div>
    </Fold>
  );
}
