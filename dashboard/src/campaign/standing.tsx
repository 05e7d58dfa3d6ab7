import { CircleCheck, CircleStop, LoaderCircle, type LucideIcon, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import type { CampaignStatus } from "../../../src/contracts/campaigns/board.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { sentenceCase } from "../ui/format.ts";

export const STATUSES: Record<CampaignStatus, [Tone, LucideIcon]> = {
  active: ["info", LoaderCircle],
  blocked: ["ask", UserRound],
  stopped: ["neutral", CircleStop],
  done: ["good", CircleCheck],
};

/** What is not listed says nothing for or against an idea. */
const TONES: [Tone, string[]][] = [
  ["good", ["met", "supported", "accept", "accepted", "published"]],
  ["info", ["testing", "running", "in_review"]],
  ["ask", ["needs_person"]],
  ["warn", ["not_met", "refuted", "block", "blocked"]],
  ["bad", ["refused", "reject", "rejected", "unpublished"]],
];

export function toneOf(word: string | undefined): Tone {
  return TONES.find(([, words]) => words.includes(word ?? ""))?.[0] ?? "neutral";
}

/** A run's outcome, a verdict, or the state of a hypothesis or finding. */
export function StateBadge({ word }: { word: string }): ReactNode {
  return <Badge tone={toneOf(word)}>{word === "needs_person" ? "Needs a person" : sentenceCase(word)}</Badge>;
}

export function StatusBadge({ status }: { status: CampaignStatus }): ReactNode {
  const [tone, icon] = STATUSES[status];
  return (
    <Badge tone={tone} icon={icon}>
      {sentenceCase(status)}
    </Badge>
  );
}
