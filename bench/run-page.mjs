// The main thread's CPU time on the run page, for a run as it is and blown up to 2,000 findings and 20,000 tests.
// Usage: node bench/run-page.mjs RUN.json, where the run has a finding and a test. Needs chromium on PATH.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { renderHtml } from "../dist/reporters/html.js";

const ROUNDS = 5;
const small = JSON.parse(readFileSync(process.argv[2], "utf8"));
const large = structuredClone(small);
const [[finding], [test]] = [small.review_report.findings, small.test_results.cases];
large.review_report.findings = Array.from({ length: 2000 }, (_, n) => ({
  ...finding,
  id: `F-${n}`,
  title: `Finding ${n}`,
}));
large.test_results.cases = Array.from({ length: 20_000 }, (_, n) => ({
  ...test,
  test_id: `${test.test_id} ${n}`,
  status: n % 10 ? "passed" : "failed",
}));

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const times = {};

async function measure(page, session, name, action) {
  const cpu = async () =>
    (await session.send("Performance.getMetrics")).metrics.find((metric) => metric.name === "TaskDuration").value;
  const before = await cpu();
  await action();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  times[name] = [...(times[name] ?? []), 1000 * ((await cpu()) - before)];
}

for (let round = 0; round < ROUNDS; round++) {
  for (const [size, run] of Object.entries({ small, large })) {
    const page = await browser.newPage();
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await measure(page, session, `open, ${size}`, () => page.setContent(renderHtml(run)));
    if (run === large) {
      // Sent from inside the page: the driver's own search for an element would be counted too.
      const click = () => page.evaluate(() => document.querySelector("#findings > .more").click());
      await measure(page, session, "show 100 more findings", click);
      await page.evaluate(() => document.querySelector("#tests input").focus());
      await measure(page, session, "a keystroke in the test search", () => page.keyboard.insertText("9"));
    }
    await page.close();
  }
}
await browser.close();
for (const [name, values] of Object.entries(times)) {
  console.log(`${name}: ${Math.round(values.sort((a, b) => a - b)[ROUNDS >> 1])} ms`);
}
