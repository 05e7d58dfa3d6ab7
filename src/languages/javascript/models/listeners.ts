import { mentions } from "../../../analysis/conditions.ts";
import type { EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import type { CallSite } from "../../../analysis/engine/value.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

const ACKNOWLEDGER = /^(ack|callback|cb|done|fn)$/;

const BY_EVENT: Record<string, Seed[]> = {
  connection: [{ name: "peerSocket" }, { name: "request" }],
  connect: [{ name: "peerSocket" }, { name: "request" }],
  request: [{ name: "request" }, { name: "response" }],
  field: [{ input: "request.field.name" }, { input: "request.field.value" }],
  file: [undefined, undefined, { name: "upload" }],
};

const messageParts = ({ parameters }: FunctionIr): Seed[] =>
  parameters.map(({ name }, at) =>
    ACKNOWLEDGER.test(name) ? undefined : { input: `message.${name.replace(/^%\d+/, `part${at}`)}`, structured: true },
  );

function eventSeeds(fn: FunctionIr, { name, args }: CallSite): Seed[] | undefined {
  if (name.startsWith("peerSocket.")) return messageParts(fn);
  const event = shapeOf(args[0]);
  return Object.hasOwn(BY_EVENT, event) ? BY_EVENT[event] : [];
}

/** A listener that asks who sent a message takes none from strangers. */
const windowMessage = (fn: FunctionIr): Seed[] =>
  mentions(fn, /\b(origin|source)\b/) ? [] : [{ name: "messageEvent" }];

/** What has an `onmessage` is not known here. A socket or a worker is likelier than the window, and is trusted more. */
const socketMessage = (fn: FunctionIr): Seed[] => windowMessage(fn).map(() => ({ name: "socketEvent" }));

/** The parameters of a function that listens for events; undefined for any other function. */
export function listenerSeeds({ fn, registration }: EntryPoint): Seed[] | undefined {
  if (!registration) return fn.name === "onmessage" ? socketMessage(fn) : undefined;
  if (/\.on(ce)?$/.test(registration.name)) return eventSeeds(fn, registration);
  if (!registration.name.endsWith(".addEventListener")) return undefined;
  return /^(WebSocket|EventSource)/.test(registration.name) ? [{ name: "socketEvent" }] : windowMessage(fn);
}
