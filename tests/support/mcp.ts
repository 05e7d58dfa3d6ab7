import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";

/** The SDK's own client, closed when the test ends. */
export async function mcpClient(transport: Transport, options?: ConstructorParameters<typeof Client>[1]) {
  const client = new Client({ name: "tests", version: "1.0.0" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

export function overHttp(url: string, token: string) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit });
}

export const textOf = (result: any): string => result.content[0].text;
