import type { FileChange } from "../../git/diff.ts";
import type { ToolContext } from "../../workspace.ts";
import type { ScanFinding } from "../scanner.ts";

/** Looks at the change's hand-written text files, and lists what the change introduces, the most telling first. */
export type QualityCheck = (context: ToolContext, files: FileChange[]) => Promise<ScanFinding[]>;

type Particulars = Omit<ScanFinding, "kind" | "rule" | "severity" | "introduced" | "line_end"> &
  Partial<Pick<ScanFinding, "severity" | "line_end">>;

export function qualityFinding(name: string, particulars: Particulars): ScanFinding {
  const defaults = { severity: "low", line_end: particulars.line_start } as const;
  return { kind: "quality", rule: `quality/${name}`, introduced: true, ...defaults, ...particulars };
}
