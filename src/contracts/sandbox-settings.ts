import Type from "typebox";
import { Strings } from "./envelope.ts";

/** What a change's commands may reach. Only the operator sets these. */
export const sandboxSettings = {
  test_services: Type.Optional(Strings),
};
