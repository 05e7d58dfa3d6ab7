import Type from "typebox";

/** The settings that only the gateway reads. */
export const gatewaySettings = {
  mode: Type.Optional(Type.Enum(["enforce", "observe"])),
  release_branches: Type.Optional(Type.Array(Type.String({ minLength: 1 }))),
  approval_expiry_hours: Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 8760 })),
  /** The GitHub workflow that a promotion dispatches, such as `deploy.yml`. */
  deploy_workflow: Type.Optional(Type.String({ minLength: 1 })),
  /** The share of runs that also run the full suite after their verdict, to measure what selection misses. */
  full_suite_sample: Type.Optional(Type.Number({ minimum: 0, maximum: 1 })),
};
