import Type from "typebox";
import { Count, envelope, Strings, Timestamp } from "../common/envelope.ts";

export const EnvContext = Type.Object({
  ...envelope,
  target_env: Type.String(),
  incidents: Type.Object({ count_7d: Count, count_30d: Count, most_recent_at: Type.Optional(Timestamp) }),
  deploy_window: Type.Object({ risky: Type.Boolean(), reason: Type.Optional(Type.String()) }),
  freeze: Type.Object({ active: Type.Boolean(), reason: Type.Optional(Type.String()) }),
  /** The head is a commit that the target has run before, and an ancestor of the one that it runs. */
  rollback: Type.Boolean(),
  env_stability: Type.Enum(["stable", "degraded", "unstable"]),
  batch_size_commits: Count,
  flags: Strings,
  summary: Type.String(),
  model_note: Type.Optional(Type.String()),
});
export type EnvContext = Type.Static<typeof EnvContext>;
