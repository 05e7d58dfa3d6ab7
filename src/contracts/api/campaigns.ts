import Type from "typebox";
import { Board, CampaignStatus } from "../campaigns/board.ts";
import { Budget, Charter, metricFields, Words } from "../campaigns/charter.ts";
import { Entry, Seq } from "../campaigns/entries.ts";
import { Count, Timestamp } from "../common/envelope.ts";
import { closed, Id, nullable, paging, Remark, RepoName } from "./common.ts";

const AgentName = Type.String({ minLength: 1, maxLength: 100 });

const staffing = {
  budget: Type.Optional(Type.Partial(Budget, closed)),
  implementers: Type.Optional(Charter.properties.implementers),
  /** A name from the operator's `agents.yaml`, or `model` for the gateway's own. */
  implementer: Type.Optional(AgentName),
  /** By default the implementer's; `none` leaves every finding to a person. */
  critic: Type.Optional(AgentName),
};

export const RepairRequest = Type.Object(staffing, closed);
export type RepairRequest = Type.Static<typeof RepairRequest>;

export const ResearchRequest = Type.Object(
  {
    repo: RepoName,
    question: Words,
    /** A branch or commit; by default the default branch. */
    baseline: Type.Optional(Type.String({ minLength: 1, maxLength: 1000 })),
    criterion: Type.Object(
      {
        ...metricFields,
        files: Type.Optional(metricFields.files),
        repeats: Type.Optional(metricFields.repeats),
        min_gain: Type.Optional(metricFields.min_gain),
      },
      closed,
    ),
    ...staffing,
  },
  closed,
);
export type ResearchRequest = Type.Static<typeof ResearchRequest>;

export const SteeringRequest = Type.Object(
  {
    action: Type.Enum(["steer", "answer", "stop", "cancel", "accept", "reject"]),
    text: Type.Optional(Remark),
    /** The question, run or finding. It may be left out when there is only one that it could be. */
    entry: Type.Optional(Seq),
  },
  closed,
);
export type SteeringRequest = Type.Static<typeof SteeringRequest>;

export const CampaignQuery = Type.Object(
  { repo: Type.Optional(RepoName), run_id: Type.Optional(Id), status: Type.Optional(CampaignStatus), ...paging },
  closed,
);
export type CampaignQuery = Type.Static<typeof CampaignQuery>;

export const CampaignSummary = Type.Object({
  id: Id,
  repo: Type.String(),
  /** The held run that it repairs. Null for research. */
  run_id: nullable(Id),
  question: Type.String(),
  status: CampaignStatus,
  created_at: Timestamp,
});
export type CampaignSummary = Type.Static<typeof CampaignSummary>;

export const Campaign = Type.Object({ ...CampaignSummary.properties, board: Board });
export type Campaign = Type.Static<typeof Campaign>;

export const LedgerQuery = Type.Object({ after: Type.Optional(Type.Integer({ ...Seq, minimum: 0 })) }, closed);
export const Ledger = Type.Object({ items: Type.Array(Entry) });
export type Ledger = Type.Static<typeof Ledger>;

export const Turn = Type.Object({ seq: Seq, assignment: Type.String(), tokens: Count });
export type Turn = Type.Static<typeof Turn>;
