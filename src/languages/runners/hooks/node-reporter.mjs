import { resolve } from "node:path";

const KEPT_ERROR_OUTPUT = 8000;

function statusOf(type, { skip, todo, details }, isFile) {
  if (skip || todo) return "skipped";
  if (type === "test:pass") return "passed";
  return isFile || details.type === "suite" ? "error" : "failed";
}

/** A line of JSON for each test of `node --test`, and a last one that shows that the run ended. */
export default async function* sentinelReporter(events) {
  const titles = [];
  const errorOutput = new Map();
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, titles.length, data.name);
    if (type === "test:stderr") {
      const file = resolve(data.file);
      errorOutput.set(file, `${errorOutput.get(file) ?? ""}${data.message}`.slice(-KEPT_ERROR_OUTPUT));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, duration_ms } = data.details;
    const file = data.file?.startsWith("file:") ? decodeURIComponent(new URL(data.file).pathname) : data.file;
    const isFile = data.nesting === 0 && resolve(data.name) === resolve(file ?? data.name);
    const status = statusOf(type, data, isFile);
    if (error?.failureType === "subtestsFailed" || (data.details.type === "suite" && status === "passed")) continue;
    const cause = error?.cause ?? error;
    const printed = isFile ? errorOutput.get(resolve(data.name)) : undefined;
    const row = {
      file: file ?? data.name,
      name: isFile ? undefined : [...titles.slice(0, data.nesting), data.name].join(" > "),
      status,
      ms: duration_ms,
      message: printed?.match(/^\w*Error\b.*/m)?.[0] ?? (cause && String(cause.message ?? cause)),
      stack: printed ?? cause?.stack,
    };
    yield `${JSON.stringify(row)}\n`;
  }
  yield `${JSON.stringify({ end: true })}\n`;
}
