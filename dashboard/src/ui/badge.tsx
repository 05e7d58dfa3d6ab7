import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Severity } from "../../../src/contracts/review/findings.ts";
import { sentenceCase } from "./format.ts";

export type Tone = "good" | "warn" | "serious" | "bad" | "ask" | "info" | "neutral";

export const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: "bad",
  high: "serious",
  medium: "warn",
  low: "neutral",
};
export const BAND_TONES = { ...SEVERITY_TONES, low: "good" } satisfies Record<Severity, Tone>;

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: BadgeProps): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <Badge tone={SEVERITY_TONES[severity]}>{sentenceCase(severity)}</Badge>;
}
