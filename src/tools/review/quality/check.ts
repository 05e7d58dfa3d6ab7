import { lastSegment } from "../../../analysis/ir.ts";
import type { FileChange } from "../../../git/diff.ts";
import type { Definition } from "../../../languages/language.ts";
import type { ToolContext } from "../../change/workspace.ts";
import type { ScanFinding } from "../scanner.ts";

/** A larger source file is a bundle or a table, which no one is meant to read. */
export const MAX_FILE_BYTES = 512 * 1024;

export const shortName = ({ name }: Definition): string => lastSegment(name);

/** Looks at the change's hand-written text files, and lists what the change introduces, the most telling first. */
export type QualityCheck = (context: ToolContext, files: FileChange[]) => Promise<ScanFinding[]>;

type Particulars = Omit<ScanFinding, "kind" | "rule" | "severity" | "introduced" | "line_end"> &
  Partial<Pick<ScanFinding, "severity" | "line_end">>;

export function qualityFinding(name: string, particulars: Particulars): ScanFinding {
  const defaults = { severity: "low", line_end: particulars.line_start } as const;
  return { kind: "quality", rule: `quality/${name}`, introduced: true, ...defaults, ...particulars };
}

/** Whether the change may remove a line that fits. It reads no file. */
export function removesLine({ removed, elided, hunks }: FileChange, pattern: RegExp): boolean {
  const fits = (row: string): boolean => row.startsWith("-") && pattern.test(row.slice(1));
  return removed.length > 0 && (elided || hunks.some(({ patch }) => patch.split("\n").some(fits)));
}
