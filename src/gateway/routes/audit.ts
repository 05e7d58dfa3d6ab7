import { Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import Type from "typebox";
import { API, AuditCheck, AuditEvent, AuditExportQuery, AuditQuery, pageOf } from "../../contracts/api/index.ts";
import { readAudit, searchAudit, verifyAudit } from "../../db/access/audit.ts";
import { maskFreeText } from "../../tools/review/secrets/free-text.ts";
import { READERS, type Route, route } from "../route.ts";

const COLUMNS = AuditEvent.required as (keyof AuditEvent)[];

/** A row that 0.1.0 wrote may quote a key, and can never be changed. */
function shown(event: AuditEvent): AuditEvent {
  const payload = maskFreeText(event.payload);
  return isDeepStrictEqual(payload, event.payload) ? event : { ...event, payload, masked: true };
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not. */
function csvCell(value: unknown): string {
  const text = value === null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

async function* asCsv(events: AsyncIterable<AuditEvent>): AsyncGenerator<string> {
  yield `${COLUMNS.join(",")}\r\n`;
  for await (const event of events) yield `${COLUMNS.map((column) => csvCell(event[column])).join(",")}\r\n`;
}

async function* asJson(events: AsyncIterable<AuditEvent>): AsyncGenerator<string> {
  let separator = "";
  yield "[";
  for await (const event of events) {
    yield `${separator}\n${JSON.stringify(event)}`;
    separator = ",";
  }
  yield "\n]\n";
}

const FORMATS = {
  csv: { write: asCsv, type: "text/csv; charset=utf-8" },
  json: { write: asJson, type: "application/json" },
};

export const auditRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/audit`,
    summary: "List audit events: newest first, or a run's in order",
    roles: READERS,
    scope: "filtered",
    query: AuditQuery,
    reply: pageOf(AuditEvent),
    async handle({ query, identity }, { db }) {
      const page = await searchAudit(db, query, identity.repos);
      return { ...page, items: page.items.map(shown) };
    },
  }),
  route({
    method: "GET",
    path: `${API}/audit/export`,
    summary: "Download the audit log, oldest first",
    roles: READERS,
    scope: "filtered",
    query: AuditExportQuery,
    reply: Type.Array(AuditEvent),
    produces: ["text/csv"],
    handle({ query, identity, http }, { db }) {
      const { format = "json" } = query;
      const { write, type } = FORMATS[format];
      const stored = readAudit(db, query, identity.repos);
      // An admin gets the very rows, so that each hash can be checked elsewhere.
      const events = identity.role === "admin" ? stored : Readable.from(stored).map(shown);
      const bytes = Readable.from(write(events), { objectMode: false });
      const headers = { "Content-Type": type, "Content-Disposition": `attachment; filename="audit.${format}"` };
      return http.body(Readable.toWeb(bytes) as ReadableStream, 200, headers);
    },
  }),
  route({
    method: "GET",
    path: `${API}/audit/verify`,
    summary: "Check the audit log's hash chain",
    roles: READERS,
    scope: "all",
    reply: AuditCheck,
    handle: (_, { db }) => verifyAudit(db),
  }),
];
