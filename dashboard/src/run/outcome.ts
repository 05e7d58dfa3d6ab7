import {
  Ban,
  CircleCheck,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  Redo2,
  UserRound,
  UserRoundCheck,
} from "lucide-react";
import type { Decision, Verdict } from "../../../src/contracts/decision.ts";
import type { RunState } from "../../../src/contracts/run-document.ts";
import type { Tone } from "../ui/badge.tsx";

/** Where a run stands, in one word for a list and one line for its page. */
export interface Outcome {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  /** Followed by the target environment. */
  headline: string;
}

const outcome = (label: string, tone: Tone, icon: LucideIcon, headline: string): Outcome => ({
  label,
  tone,
  icon,
  headline,
});

export const VERDICT_OUTCOMES: Record<Verdict, Outcome> = {
  promote: outcome("Promote", "good", CircleCheck, "Cleared for"),
  hold: outcome("Hold", "warn", CirclePause, "Held back from"),
  escalate: outcome("Escalate", "ask", UserRound, "Needs approval for"),
};

const SUPERSEDED = outcome("Superseded", "neutral", Redo2, "A newer run has replaced this one for");

const ANSWERED: Partial<Record<Decision["approval_status"], Outcome>> = {
  approved: outcome("Approved", "good", UserRoundCheck, "Approved for"),
  rejected: outcome("Rejected", "bad", Ban, "Rejected for"),
  expired: outcome("Expired", "neutral", Clock, "No one approved this in time for"),
  superseded: SUPERSEDED,
};

const UNDECIDED: Partial<Record<RunState, Outcome>> = {
  received: outcome("Queued", "neutral", Clock, "Waiting to be checked for"),
  failed: outcome("Failed", "bad", CircleX, "Could not be checked for"),
  stopped: outcome("Stopped", "neutral", CircleStop, "Stopped before a verdict on"),
  superseded: SUPERSEDED,
};

export function outcomeOf(
  state: RunState,
  verdict?: Verdict | null,
  approval?: Decision["approval_status"] | null,
): Outcome {
  if (verdict) return (approval && ANSWERED[approval]) || VERDICT_OUTCOMES[verdict];
  return UNDECIDED[state] ?? outcome("Running", "info", LoaderCircle, "Checking for");
}

export const isActive = (state: RunState): boolean => !["done", "failed", "stopped", "superseded"].includes(state);
