import { expect, test } from "vitest";
import { REPAIRED, SEARCH_TEST, SHOP, unsafeSearch } from "../campaigns/shop.ts";
import { hasSandbox, must, playTurns, submit, withAgents } from "../campaigns/support.ts";
import { hasChromium, openPage, PHONE, usabilityFaults } from "../support/browser.ts";
import { eventFor, testGateway } from "../support/gateway.ts";
import { MARKUP } from "../support/hostile-change.ts";
import { tempRepo } from "../support/repo.ts";

test.skipIf(!hasChromium || !hasSandbox)(
  "a person starts a repair, answers its agent and accepts its finding",
  async () => {
    const { url, admin } = await testGateway({ env: withAgents() });
    const { key, files } = unsafeSearch();
    const repo = tempRepo({ base: SHOP, head: files });
    const run = await admin.run(eventFor(repo, { pr_id: "7", title: "Add search" }));
    playTurns((turn) => {
      if (turn.agent === "critic")
        return must(turn, "critique", { verdict: "accept", summary: "The feature is kept." });
      if (turn.assignment.includes("(met,")) return must(turn, "post_finding", { summary: "Search is safe now" });
      if (!turn.assignment.includes("Go ahead")) return must(turn, "ask", { question: `May I? ${MARKUP}` });
      return submit(turn, "Bind the query", {
        "src/routes.js": REPAIRED,
        "test/search.test.js": `// Bound.\n${SEARCH_TEST}`,
      });
    });

    const page = await openPage([url]);
    const click = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
    await page.goto(`${url}/runs/${run.run_id}`);
    await page.getByLabel("Access token").fill(admin.token);
    await page.keyboard.press("Enter");
    await click("Start a repair");
    await click("Answer");
    await page.getByLabel("Answer (required)").fill("Go ahead");
    await page.keyboard.press("Control+Enter");

    const findings = page.getByRole("region", { name: "Findings" });
    await findings.getByText("Needs a person").waitFor();
    await findings.getByText("The feature is kept.").waitFor();
    expect(await findings.innerText()).toMatch(/It edits test\/search.test.js[\s\S]*process.env.STRIPE_KEY/);
    expect(await page.locator("main").innerText()).toMatch(/The key must be rotated/);
    expect(await findings.locator(".notice").count()).toBe(1);
    expect(await page.content()).not.toContain(key);
    expect(await page.locator(".plot-dots .good i").count()).toBe(1);
    expect(await usabilityFaults(page)).toEqual([]);
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await usabilityFaults(page)).toEqual([]);

    await click("Accept");
    await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
    await findings.getByText("Published").waitFor();
    expect(repo.git("branch", "--list", "sentinel/*")).toMatch(/^sentinel\/campaign-/);
  },
);
