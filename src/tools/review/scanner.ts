import type { FileNote, Finding, ToolReview } from "../../contracts/findings.ts";
import type { FileChange } from "../git/diff.ts";
import type { ToolContext } from "../workspace.ts";

export interface ScanFinding extends Omit<Finding, "id" | "source" | "fingerprint" | "frame" | "merged_from"> {
  /** Tells it from the rule's other findings in the file, whatever its line. The fingerprint hashes it. */
  identity: string;
  /** The base lacks it. An older finding is reported only when the change newly suppresses it. */
  introduced: boolean;
}

export interface ScanResult {
  findings: ScanFinding[];
  /** Files that the scanner should have checked and could not. */
  unchecked: FileNote[];
  /** Files that it checked only in part. */
  limited: FileNote[];
  /** From a registry tool: whether it completed its review. */
  tools?: ToolReview[];
}

/** Checks one shard's files, and picks from them those that concern it. */
export type Scanner = (context: ToolContext, files: FileChange[]) => Promise<ScanResult>;
