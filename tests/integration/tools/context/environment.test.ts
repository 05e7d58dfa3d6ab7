import { expect, test } from "vitest";
import { deployWindow, freezeAt } from "../../../../src/tools/context/deploy-window.ts";
import { readEnvironmentContext } from "../../../../src/tools/context/environment.ts";
import { NO_HISTORY } from "../../../../src/tools/context/history.ts";
import { NOW, testInputs, toolContext } from "../../../support/context.ts";
import { tempRepo } from "../../../support/repo.ts";

test.each([
  ["Friday before four", {}, "staging", "2026-03-06T15:59:59Z", false],
  ["Friday at four", {}, "Production", "2026-03-06T16:00:00Z", true],
  ["Sunday night", {}, "staging", "2026-03-08T23:59:59Z", true],
  ["Monday morning", {}, "staging", "2026-03-09T00:00:00Z", false],
  ["the weekend, in qa", {}, "qa", "2026-03-07T12:00:00Z", false],
  ["15:30 in New York, in winter", { timezone: "America/New_York" }, "staging", "2026-03-06T20:30:00Z", false],
  [
    "the same UTC time after the clocks change",
    { timezone: "America/New_York" },
    "staging",
    "2026-03-13T20:30:00Z",
    true,
  ],
  ["the morning end of a night", { risky_windows: ["monday 22:00 – 6:00"] }, "staging", "2026-03-10T05:00:00Z", true],
  ["the morning before that night", { risky_windows: ["Mon 22:00-06:00"] }, "staging", "2026-03-09T05:00:00Z", false],
])("deploy window: %s", (_, settings, target, now, risky) => {
  expect(deployWindow(testInputs(settings).settings, target, new Date(now)).risky).toBe(risky);
});

test.each([
  ["its day", { freeze_dates: ["2026/12/24"] }, "production", "2026-12-24T23:59:00Z", true],
  ["the next day", { freeze_dates: ["2026-12-24"] }, "production", "2026-12-25T00:00:00Z", false],
  [
    "its day in Tokyo",
    { freeze_dates: ["2026-12-24"], timezone: "Asia/Tokyo" },
    "staging",
    "2026-12-23T15:00:00Z",
    true,
  ],
  ["another environment", { freeze_dates: ["2026-12-24"] }, "qa", "2026-12-24T12:00:00Z", false],
  [
    "a range of its own",
    { freeze_dates: [{ from: "2026-12-20", to: "2027-1-2", environments: ["QA"] }] },
    "qa",
    "2027-01-02T12:00:00Z",
    true,
  ],
])("freeze: %s", (_, settings, target, now, active) => {
  expect(freezeAt(testInputs(settings).settings, target, new Date(now)).active).toBe(active);
});

test("counts incidents against the run's clock, and the commits in the change", async () => {
  const repo = tempRepo({ head: { a: "1" } });
  repo.commit({ a: "2" });
  const daysAgo = (days: number) => new Date(Date.parse(NOW) - days * 86_400_000);
  const history = { ...NO_HISTORY, incidents: async () => [8, -1, 6].map(daysAgo) };
  expect(
    await readEnvironmentContext(await toolContext(repo, { settings: { max_batch_commits: 1 } }), history),
  ).toMatchObject({
    incidents: { count_7d: 1, count_30d: 2, most_recent_at: daysAgo(6).toISOString() },
    batch_size_commits: 2,
    flags: ["recent_incident", "oversized_batch"],
  });
});
