import Type from "typebox";
import { Count, Timestamp } from "../common/envelope.ts";
import { closed, Id, nullable, RepoName } from "./common.ts";

export const TrendsQuery = Type.Object(
  { repo: Type.Optional(RepoName), days: Type.Optional(Type.Integer({ minimum: 1, maximum: 365 })) },
  closed,
);
export type TrendsQuery = Type.Static<typeof TrendsQuery>;

export const Trends = Type.Object({
  /** One for each day in UTC, oldest first. */
  days: Type.Array(
    Type.Object({
      day: Type.String(),
      promote: Count,
      hold: Count,
      escalate: Count,
      test_seconds: Type.Number(),
      /** The recorded durations of the tests that were left out. A run with no test map adds nothing. */
      saved_seconds: Type.Number(),
    }),
  ),
  /** From the request for approval to the vote that settled it. */
  approvals: Type.Object({
    answered: Count,
    median_seconds: nullable(Type.Number()),
    p90_seconds: nullable(Type.Number()),
  }),
  /** The tests that most often passed only on retry, with the latest run in which each did. */
  flaky: Type.Array(
    Type.Object({ repo: Type.String(), test_id: Type.String(), runs: Count, run_id: Id, last_at: Timestamp }),
  ),
});
export type Trends = Type.Static<typeof Trends>;
