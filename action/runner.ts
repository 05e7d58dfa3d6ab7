// What a step says to the Actions runner.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

export type Level = "error" | "warning" | "notice";

/** The runner obeys `##[command]` anywhere in a line. */
const defused = (text: string): string => text.replaceAll("##[", "## [");

function escaped(text: string): string {
  return defused(text).replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
}

/** Prints any text. The runner obeys a line that starts with `::`, so each starts with our name. */
export function log(text: string): void {
  for (const line of text.split(/[\r\n\u0085\u2028\u2029]+/)) {
    if (line.trim()) console.log(`sentinel | ${defused(line.replace(/\p{Cc}/gu, " "))}`);
  }
}

export function annotate(level: Level, message: string, properties: Record<string, string | number> = {}): void {
  const pairs = Object.entries({ title: "Sentinel", ...properties }).map(
    ([name, value]) => `${name}=${escaped(`${value}`).replaceAll(":", "%3A").replaceAll(",", "%2C")}`,
  );
  console.log(`::${level} ${pairs.join(",")}::${escaped(message)}`);
}

export function mask(secret: string): void {
  console.log(`::add-mask::${escaped(secret)}`);
}

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This program runs as a step of a GitHub workflow.`);
  return value;
}

export function setOutputs(outputs: Record<string, string | number | boolean>): void {
  const end = randomUUID();
  const lines = Object.entries(outputs).map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`);
  appendFileSync(variable("GITHUB_OUTPUT"), lines.join(""));
}

export function writeSummary(markdown: string): void {
  appendFileSync(variable("GITHUB_STEP_SUMMARY"), markdown);
}
