import { callTool } from "../../addons/registry/calls/call.ts";
import { requireTool } from "../../addons/registry/registry.ts";
import type { Identity } from "../../contracts/api/index.ts";
import type { CallReply, CallRequest } from "../../contracts/registry/calls.ts";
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
