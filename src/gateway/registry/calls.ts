import type { Identity } from "../../contracts/api.ts";
import type { CallReply, CallRequest } from "../../contracts/registry/calls.ts";
import { callTool } from "../../registry/calls/call.ts";
import { requireTool } from "../../registry/registry.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";

export async function callAs(
  { registry }: Gateway,
  identity: Identity,
  { name, version, input }: CallRequest,
  signal: AbortSignal,
): Promise<CallReply> {
  const caller = { caller: actorOf(identity), subject: identity.subject, signal };
  return callTool(registry, await requireTool(registry, { name, version }), input, caller);
}
