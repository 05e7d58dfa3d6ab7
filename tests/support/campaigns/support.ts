import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { chai, expect, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { rebuildBoard } from "../../../src/addons/campaigns/board.ts";
import { packagePath } from "../../../src/config/package.ts";
import type { Campaign } from "../../../src/contracts/api/campaigns.ts";
import { Entry } from "../../../src/contracts/campaigns/entries.ts";
import { quote } from "../../../src/contracts/common/shell-quote.ts";
import { validated } from "../../../src/contracts/common/validate.ts";
import { eventually, type GatewayClient } from "../gateway-client.ts";
import { type Files, tempDir, tempRepo } from "../repo.ts";
import { available } from "../requires.ts";

export const hasSandbox = available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");

export interface Turn {
  agent: string;
  assignment: string;
  tools: string[];
  call(name: string, args?: object): Promise<{ ok: boolean; text: string }>;
}

/** The variables of a gateway with these agents. The first, `scripted`, plays as `script` or else `playTurns` says. */
export function withAgents(
  agents: object = {},
  script = "export default (turn) => globalThis.playTurn(turn);",
  settings = "",
) {
  const roster = stringify({ agents: { scripted: { script: "agent.mjs" }, ...agents } });
  return {
    SENTINEL_CONFIG_DIR: tempDir({ "agents.yaml": roster, "agent.mjs": script, "repo_config.yaml": settings }),
    RUNNER_MODE: "sandbox",
  };
}

/** A campaign outlives a turn that throws, so an expectation that failed in one is raised again when the test ends. */
export function playTurns(play: (turn: Turn) => unknown) {
  let failed: Error | undefined;
  vi.stubGlobal("playTurn", async (turn: Turn) => {
    try {
      return await play(turn);
    } catch (error) {
      if (error instanceof chai.AssertionError) failed ??= error;
      throw error;
    }
  });
  onTestFinished(() => {
    vi.unstubAllGlobals();
    if (failed) throw failed;
  });
}

export async function must({ call }: Turn, name: string, args?: object) {
  const { ok, text } = await call(name, args);
  if (!ok) throw new Error(`${name}: ${text}`);
  return text;
}

/** Proposes `summary`, commits `files` on the commit `from`, and asks for a run. */
export async function submit(turn: Turn, summary: string, files: Record<string, string | null>, from = "HEAD") {
  await must(turn, "propose", { summary });
  const edits = Object.entries(files).map(([path, text]) =>
    text === null ? `rm ${path}` : `printf %s ${quote(text)} > ${path}`,
  );
  const command = [`git reset -q --hard ${from}`, ...edits, "git add --all", "git commit -qm Edit"].join(" && ");
  expect(await must(turn, "run_command", { command })).toContain("(exit 0)");
  return turn.call("request_run", { summary });
}

/** Waits until the campaign is no longer active, and checks that its entries alone give its board. */
export async function atRest(client: GatewayClient, id: string) {
  let campaign: Campaign = await client.get(`/campaigns/${id}`);
  // Entry by entry, so that the patience is for a hang and not for a slow machine.
  while (campaign.status === "active") {
    const after = campaign.board.entries;
    await eventually(async () => (await client.get(`/campaigns/${id}/entries?after=${after}`)).items.length > 0);
    campaign = await client.get(`/campaigns/${id}`);
  }
  const { items } = await client.get(`/campaigns/${id}/entries`);
  const entries = (items as unknown[]).map((entry) => validated(Entry, entry, "An entry"));
  expect(rebuildBoard(entries.slice(0, campaign.board.entries))).toEqual(campaign.board);
  return { ...campaign.board, ledger: entries };
}

const SORTER = packagePath("samples/node-fruit-sorter");
const sorterFile = (path: string) => readFileSync(join(SORTER, path), "utf8");

export const MORE_NEIGHBOURS = { "src/sorter.js": sorterFile("src/sorter.js").replace("= 1;", "= 11;") };
export const SCALED = { "src/distance.js": sorterFile("src/distance.js").replace("a.grams - b.grams", "($&) / 200") };
export const ACCURACY = {
  command: "node bench/accuracy.js",
  metric: "accuracy",
  goal: "max",
  files: ["bench"],
  repeats: 4,
};

/** The research sample as a repository that the gateway knows, as `sorter`. */
export async function sorterOn(admin: GatewayClient) {
  const paths = readdirSync(SORTER, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(SORTER, join(parentPath, name)));
  const repo = tempRepo({ base: Object.fromEntries(paths.map((path) => [path, sorterFile(path)])) as Files });
  await admin.post("/repositories", { name: "sorter", url: repo.dir, default_branch: "main" });
  const research = async (fields: object = {}): Promise<string> =>
    (await admin.post("/campaigns", { repo: "sorter", question: "Sort better", criterion: ACCURACY, ...fields })).id;
  return { repo, research };
}
