import { argumentIs } from "../../../analysis/conditions.ts";
import type { Behaviour, CallSite, EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";

/** The server's end of a connection, in socket.io or ws. What a client's end receives is not input. */
export const PEER = "peerSocket";
/** The library raises these itself. */
const OWN_EVENT = /^(disconnect(ing)?|error|close|open|ping|pong)$/;
const ACKNOWLEDGER = /^(ack|callback|cb|done|fn)$/;

const SERVERS = "{socket.io,ws}.*.on socket.io()*.on {$io,$io.sockets,$io.of(),$wss}.on";
const isMessage = ({ args }: CallSite): boolean => !OWN_EVENT.test(shapeOf(args[0]));

export const SOCKET_BEHAVIOURS: [string, Behaviour][] = [
  [SERVERS, { registers: true, when: argumentIs(0, "connection", "connect") }],
  [`${PEER}.{on,once}`, { registers: true, when: isMessage }],
];

/** The parameters of a listener for connections or for messages; undefined for any other function. */
export function socketSeeds({ fn, registration }: EntryPoint): Seed[] | undefined {
  if (!registration || !/\.on(ce)?$/.test(registration.name)) return undefined;
  if (!registration.name.startsWith(PEER)) return [{ name: PEER }, { name: "request" }];
  return fn.parameters.map(({ name }, at) =>
    ACKNOWLEDGER.test(name) ? undefined : { input: `message.${name.replace(/^%\d+/, `part${at}`)}`, structured: true },
  );
}
