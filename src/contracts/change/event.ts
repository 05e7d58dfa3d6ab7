import Type from "typebox";
import { envelope, Timestamp } from "../common/envelope.ts";

const closed = { additionalProperties: false } as const;
const name = (maxLength: number): Type.TString => Type.String({ minLength: 1, maxLength });
const text = (maxLength: number): Type.TString => Type.String({ maxLength });
const CommitId = Type.String({ pattern: "^[0-9a-fA-F]{7,64}$" });

export const Transition = Type.Object({ from_env: name(100), to_env: name(100) }, closed);
export type Transition = Type.Static<typeof Transition>;

const eventFields = {
  event_id: name(200),
  /** An agent's run over MCP is always advisory. */
  source: Type.Enum(["github", "manual", "mcp"]),
  repo: Type.Object({ url: name(4096), name: name(300), default_branch: name(1000) }, closed),
  change: Type.Object(
    {
      /** Left out of a promotion, the base is what the target environment runs. */
      base_sha: Type.Optional(CommitId),
      head_sha: CommitId,
      branch: text(1000),
      pr_id: Type.Optional(Type.Union([text(100), Type.Null()])),
      title: text(2000),
      description: text(262_144),
      author: text(500),
    },
    closed,
  ),
  target_transition: Transition,
  requested_by: text(500),
};

/** An event as a caller posts it. An envelope or `received_at` is allowed and replaced by the server's own. */
export const EventRequest = Type.Object(
  {
    ...Type.Partial(Type.Object(envelope)).properties,
    ...eventFields,
    received_at: Type.Optional(Type.String()),
    /** Who ran again the job that posts it. It is no part of the event, and makes a new run a rerun of theirs. */
    rerun_by: Type.Optional(name(500)),
  },
  closed,
);
export type EventRequest = Type.Static<typeof EventRequest>;

export const DeliveryEvent = Type.Object({ ...envelope, ...eventFields, received_at: Timestamp });
export type DeliveryEvent = Type.Static<typeof DeliveryEvent>;
