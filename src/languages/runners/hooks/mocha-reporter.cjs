// Writes each result as it comes, so that a crash or a timeout loses none.
const { appendFileSync } = require("node:fs");

const report = process.env.SENTINEL_REPORT;
const write = (row) => appendFileSync(report, `${JSON.stringify(row)}\n`);

module.exports = function sentinelReporter(runner) {
  const record = (status, test, error) =>
    write({
      file: test.file ?? test.parent?.file ?? ".",
      name: test.titlePath().join(" > "),
      status,
      ms: test.duration,
      message: error?.message && String(error.message),
      stack: error && String(error.stack ?? error),
    });
  runner.on("pass", (test) => record("passed", test));
  runner.on("pending", (test) => record("skipped", test));
  runner.on("fail", (test, error) => record(test.type === "hook" ? "error" : "failed", test, error));
  runner.on("end", () => write({ end: true }));
};
