import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";
import { stringify } from "yaml";
import type { EvalRun } from "../../../src/contracts/registry/evals.ts";
import type { ToolManifest } from "../../../src/contracts/registry/tools.ts";
import { sharedGateway, type TestGatewayOptions } from "../gateway.ts";
import type { GatewayClient } from "../gateway-client.ts";
import { writeFiles } from "../repo.ts";

/** Returns the reply, as text or a value, or else writes the response itself. */
export type Behaviour = (input: any, response: ServerResponse) => unknown;

export const SECRET_NUMBER = 7_654_321;
export const doubles: Behaviour = ({ n }) => ({ doubled: 2 * n });

const doubling = (n: number, more = {}) => ({
  id: `n-${n}`,
  input: { n },
  expect: { exact: { doubled: 2 * n } },
  ...more,
});
const reviewing = (id: string, text: string, findings: object[]) => ({
  id,
  input: { files: [{ path: "a.py", text }] },
  expect: { findings },
});

export const SUITES = {
  doubling: {
    description: "Doubles a number.",
    cases: [doubling(1), doubling(2, { weight: 2 }), doubling(SECRET_NUMBER, { weight: 2, secret: true })],
  },
  "danger-review": {
    description: "Finds calls of danger().",
    reviews: ["**/*.py"],
    cases: [reviewing("call", "x = 1\ndanger()\n", [{ file: "a.py", line: 2 }]), reviewing("clean", "x = 1\n", [])],
  },
};

/** A reviewer that reports each line which matches. */
export const reports =
  (pattern: RegExp, more = {}): Behaviour =>
  ({ files }) => ({
    findings: files.flatMap(({ path, text }: any) =>
      text.split("\n").flatMap((code: string, index: number) => {
        const finding = { file: path, line: index + 1, rule: "danger", severity: "medium", message: "Dangerous." };
        return pattern.test(code) ? { ...finding, ...more } : [];
      }),
    ),
  });

/** Tools behind one loopback server, and an operator's folder that allows its /tools. */
export async function toolHost(suites: object = SUITES, settings: object = {}) {
  const behaviours = new Map<string, Behaviour>();
  const server = createServer(async (request, response) => {
    const reply = await behaviours.get(request.url!)!(await json(request), response);
    if (reply !== undefined && reply !== response)
      response.end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const configDir = mkdtempSync(join(tmpdir(), "sentinel-test-config-"));
  writeFiles(configDir, {
    "registry.yaml": stringify({ endpoints: [`${url}/tools`], ...settings }),
    ...Object.fromEntries(Object.entries(suites).map(([name, suite]) => [`suites/${name}.yaml`, stringify(suite)])),
  });

  /** Sets what the tool at `label` does from now on, and returns its manifest. */
  function tool(label: string, behaviour: Behaviour, more: Partial<ToolManifest> = {}): ToolManifest {
    const [name = "", version = "1.0.0"] = label.split("@");
    behaviours.set(`/tools/${name}/${version}`, behaviour);
    const schemas =
      more.capability?.endsWith("review") || more.capability === "secret-scanning"
        ? { input_schema: {}, output_schema: { type: "object" } }
        : { input_schema: { required: ["n"] }, output_schema: { type: "object", required: ["doubled"] } };
    const endpoint = `${url}/tools/${name}/${version}`;
    return { name, version, description: "Doubles a number.", capability: "doubling", endpoint, ...schemas, ...more };
  }
  function close() {
    server.close().closeAllConnections();
    rmSync(configDir, { recursive: true });
  }
  return { url, configDir, tool, close };
}
type ToolHost = Awaited<ReturnType<typeof toolHost>>;

/** A gateway and a host of tools for all the tests of a file. */
export function sharedRegistry({
  suites,
  settings,
  env,
  database,
}: { suites?: object; settings?: object } & TestGatewayOptions = {}) {
  const host = {} as ToolHost;
  const served = sharedGateway(async () => {
    Object.assign(host, await toolHost(suites, settings));
    return { database, env: { SENTINEL_CONFIG_DIR: host.configDir, ...env } };
  });
  afterAll(() => host.close?.());
  return { served, host };
}

export async function evalsEnded(client: GatewayClient, { eval_id }: { eval_id: string }): Promise<EvalRun> {
  await client.get(`/tool-evals/${eval_id}/events`);
  return client.get(`/tool-evals/${eval_id}`);
}

export const pushed = async (client: GatewayClient, manifest: ToolManifest) =>
  evalsEnded(client, await client.post("/tools", manifest));
