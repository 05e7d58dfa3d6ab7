import Type from "typebox";
import { Count, Timestamp } from "../common/envelope.ts";
import { RunState, StageProgress } from "../decision/run-document.ts";
import { closed, Id } from "./common.ts";
import { Outcome } from "./runs.ts";

/** `seq` counts from 1 within a run and is the message's `id`; `type` is its `event`. */
const numbered = { seq: Count, at: Timestamp, origin: Type.String() };

export const RunEvent = Type.Union([
  Type.Object({ ...numbered, type: Type.Literal("state_change"), state: RunState }),
  /** A stage started or ended. After a resume, a stage may start again. */
  Type.Object({ ...numbered, type: Type.Literal("agent_message"), invoked: Type.String(), progress: StageProgress }),
  /** Sent just before the last `state_change`, and again after each vote, override, expiry or supersession. */
  Type.Object({ ...numbered, type: Type.Literal("outcome"), outcome: Outcome }),
]);
export type RunEvent = Type.Static<typeof RunEvent>;

export const RunEventsQuery = Type.Object(
  {
    /** As the `Last-Event-ID` header, which wins. */
    after: Type.Optional(Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 })),
    /** The stream ends when the run has finished or, with `outcome`, when it no longer waits for anyone. */
    until: Type.Optional(Type.Enum(["finished", "outcome"])),
  },
  closed,
);

/** The `run_changed` message of `GET /events`: a hint to read again. It is neither stored nor numbered. */
export const RunChanged = Type.Object({ run_id: Id, repo: Type.String() });
export type RunChanged = Type.Static<typeof RunChanged>;
