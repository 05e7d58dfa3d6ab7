import Type from "typebox";
import { Strings } from "./envelope.ts";

/** The settings that only the gateway reads. */
export const gatewaySettings = {
  mode: Type.Optional(Type.Enum(["enforce", "observe"])),
  release_branches: Type.Optional(Strings),
  /** The GitHub workflow that a promotion dispatches, such as `deploy.yml`. */
  deploy_workflow: Type.Optional(Type.String({ minLength: 1 })),
};
