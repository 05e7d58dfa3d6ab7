import { onTestFinished } from "vitest";
import { readEnvironment } from "../../src/config/environment.ts";
import { loadOperatorConfig, resolveSettings } from "../../src/config/operator.ts";
import type { DeliveryEvent } from "../../src/contracts/change/event.ts";
import type { RunInputs } from "../../src/contracts/decision/run-document.ts";
import type { Settings } from "../../src/contracts/settings/settings.ts";
import { openRepository } from "../../src/git/repository.ts";
import { openWorkspace, type ToolContext } from "../../src/tools/change/workspace.ts";
import { GUARD_REACH } from "../../src/tools/decision/reach.ts";
import type { TempRepo } from "./repo.ts";

/** A Wednesday morning. */
export const NOW = "2026-03-04T10:00:00.000Z";
export const ENVELOPE = { schema_version: "1", run_id: "run-1", produced_by: "test", produced_at: NOW } as const;

export function testInputs(settings: Partial<Settings> = {}, overrides: Partial<RunInputs> = {}): RunInputs {
  const operator = loadOperatorConfig();
  const { policy, weights } = operator;
  const resolved = resolveSettings(operator, "shop", settings);
  return {
    mode: "check",
    run_tests: true,
    now: NOW,
    policy,
    weights,
    guard_reach: GUARD_REACH,
    settings: resolved,
    ...overrides,
  };
}

export function testEvent(change: Partial<DeliveryEvent["change"]> = {}, from_env = "dev", to_env = "test") {
  return {
    ...ENVELOPE,
    event_id: "event-1",
    source: "manual",
    repo: { url: "https://example.com/shop.git", name: "shop", default_branch: "main" },
    change: { head_sha: "a".repeat(40), branch: "change", title: "Change", description: "", author: "", ...change },
    target_transition: { from_env, to_env },
    requested_by: "test",
    received_at: NOW,
  } satisfies DeliveryEvent;
}

/** What a tool is handed for the change from `baseSha` to the commit that is checked out. */
export async function toolContext(
  { dir, git, baseSha }: Pick<TempRepo, "dir" | "git" | "baseSha">,
  { settings, audit = false }: { settings?: Partial<Settings>; audit?: boolean } = {},
): Promise<ToolContext> {
  const repo = await openRepository(dir);
  onTestFinished(() => repo.close());
  const [base, head] = [audit ? repo.emptyTree : baseSha, git("rev-parse", "HEAD")];
  return {
    workspace: await openWorkspace(repo, { base, head, withPatches: !audit }),
    event: testEvent({ base_sha: base, head_sha: head }),
    inputs: testInputs(settings, audit ? { mode: "audit", run_tests: false } : {}),
    environment: { ...readEnvironment(), userSettings: undefined },
    signal: new AbortController().signal,
  };
}
