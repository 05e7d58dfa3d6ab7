import { expect, test } from "vitest";
import { hasChromium, openPage, PHONE, usabilityFaults } from "../../support/browser.ts";
import { MARKUP } from "../../support/hostile-change.ts";
import { doubles, pushed, sharedRegistry } from "../../support/registry/support.ts";

const { served, host } = sharedRegistry();

test.skipIf(!hasChromium)("the tool pages follow a push, a broken circuit and its reset, live", async () => {
  const page = await openPage([served.url], PHONE);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  async function shows(text: string) {
    await page.getByText(text).first().waitFor();
    expect(await usabilityFaults(page), text).toEqual([]);
  }
  await page.goto(`${served.url}/tools`);
  await page.getByLabel("Access token").fill(served.admin.token);
  await page.keyboard.press("Enter");
  await page.getByText("No tool is eligible").waitFor();

  await pushed(served.admin, host.tool("doubler", doubles, { description: MARKUP }));
  await pushed(
    served.admin,
    host.tool("doubler@2.0.0", () => ({ doubled: 2 })),
  );
  await shows("Excluded: 1 gated version (lowest reliability 0.2).");
  await page.getByText(MARKUP).waitFor();

  await button("Violations").click();
  await page.getByText("No violations").waitFor();
  host.tool("doubler", () => MARKUP);
  await served.admin.call("POST", "/tools/call", { name: "doubler", input: { n: 1 } });
  await shows("the top level is not JSON");

  host.tool("doubler", doubles);
  await button("Versions").click();
  await shows("Circuit broken");
  await button("Reset").click();
  await button("Reset and run evals").click();
  await page.getByText("Eligible", { exact: true }).waitFor();

  await button("Eval runs").click();
  await shows("secret case 1");
});
