import type { Discovery, DiscoveryQuery } from "../../../contracts/registry/tools.ts";
import { callGateway } from "../access.ts";

export interface ToolFlags {
  url: string;
  reason?: string;
}

/** `name` or `name@version`. */
export function parseLabel(label: string): { name: string; version?: string } {
  const at = label.indexOf("@");
  return at < 0 ? { name: label } : { name: label.slice(0, at), version: label.slice(at + 1) };
}

export function queryString(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
}

export function discoverAt(url: string, query: Partial<Record<keyof DiscoveryQuery, unknown>>): Promise<Discovery> {
  return callGateway(url, "GET", `/tools/discover${queryString(query)}`);
}
