import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Environment } from "../../../../src/config/environment.ts";
import type { Settings } from "../../../../src/contracts/settings/settings.ts";
import { checkDependencies } from "../../../../src/tools/review/dependencies/index.ts";
import { toolContext } from "../../context.ts";
import { type Files, tempDir, tempRepo } from "../../repo.ts";

/** An OSV record. `events` reads like "introduced 0, fixed 2.1". */
export function advisory(id: string, pkg: string, events: string, more: object = {}) {
  const [ecosystem, name] = pkg.split(" ");
  const range = {
    type: "ECOSYSTEM",
    events: events.split(", ").map((event) => Object.fromEntries([event.split(" ")])),
  };
  return {
    id,
    modified: "2025-01-01T00:00:00Z",
    summary: "A flaw",
    database_specific: { severity: "HIGH" },
    affected: [{ package: { ecosystem, name }, ranges: [range] }],
    ...more,
  };
}
export type OsvRecord = ReturnType<typeof advisory>;

export function osvFolder(records: OsvRecord[]) {
  const path = (record: OsvRecord) => `${record.affected[0]!.package.ecosystem}/${record.id}.json`;
  return tempDir(Object.fromEntries(records.map((record) => [path(record), JSON.stringify(record)])));
}

export async function checkChange(
  change: { base?: Files; head: Files },
  environment: Partial<Environment> = {},
  settings: Partial<Settings> = {},
) {
  const context = await toolContext(tempRepo(change), { settings });
  return checkDependencies({ ...context, environment: { ...context.environment, ...environment } });
}

export function npmLock(packages: Record<string, string | object>) {
  const entries = Object.entries(packages).map(([name, entry]) => [
    `node_modules/${name}`,
    typeof entry === "string" ? { version: entry } : entry,
  ]);
  return JSON.stringify({ lockfileVersion: 3, packages: { "": {}, ...Object.fromEntries(entries) } }, null, 2);
}

type Reply = { status?: number; headers?: Record<string, string>; body?: string | Buffer };

export async function loopback(answer: (request: IncomingMessage, body: string) => Reply) {
  const server = createServer(async (request, response) => {
    const { status = 200, headers, body } = answer(request, await text(request));
    response.writeHead(status, headers).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** OSV's API: ids only from a batch, at most 1,000 queries a call, and here one id a page. */
export async function fakeOsv(records: OsvRecord[], hits: Record<string, string[]>, failures: number[] = []) {
  const asked: string[] = [];
  const osvUrl = await loopback((request, body) => {
    const failure = failures.shift();
    if (failure) return { status: failure };
    if (request.method === "POST" && request.url === "/v1/querybatch") {
      const { queries } = JSON.parse(body);
      if (queries.length > 1000) return { status: 400 };
      const results = queries.map((query: any) => {
        const key = `${query.package.ecosystem} ${query.package.name} ${query.version}`;
        asked.push(key);
        const [ids, page] = [hits[key] ?? [], Number(query.page_token ?? 0)];
        const next_page_token = ids[page + 1] && String(page + 1);
        return ids[page] ? { vulns: [{ id: ids[page], modified: "2025-01-01T00:00:00Z" }], next_page_token } : {};
      });
      return { body: JSON.stringify({ results }) };
    }
    const record = records.find(({ id }) => request.url === `/v1/vulns/${id}`);
    return record ? { body: JSON.stringify(record) } : { status: 404 };
  });
  return { asked, environment: { osvUrl, offline: false } };
}
