import type { Transition } from "../../../src/contracts/change/event.ts";

export const number = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 1 });
export const shortSha = (sha: string): string => sha.slice(0, 7);
export const transitionText = ({ from_env, to_env }: Transition): string => `${from_env} → ${to_env}`;
export const percent = (part: number, whole: number): string => `${number(whole ? (100 * part) / whole : 0)}%`;

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** Turns a key such as `blast_radius` into "Blast radius". */
export function sentenceCase(key: string): string {
  const words = key.replace(/[_.]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds > 0 && seconds < 1) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${number(seconds)} s`;
  if (seconds < 3600) return `${number(seconds / 60)} min`;
  return seconds < 2 * 86_400 ? `${number(seconds / 3600)} h` : `${number(seconds / 86_400)} days`;
}

const DATE_TIME = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const dateTime = (iso: string): string => DATE_TIME.format(new Date(iso));

export function relativeTime(iso: string, now: number): string {
  const minutes = (Date.parse(iso) - now) / 60_000;
  const size = Math.abs(minutes);
  if (size < 1) return "just now";
  if (size < 60) return RELATIVE.format(Math.trunc(minutes), "minute");
  if (size < 48 * 60) return RELATIVE.format(Math.round(minutes / 60), "hour");
  return RELATIVE.format(Math.round(minutes / 1440), "day");
}

/** Marks that reorder or hide text are spelled out, so that code and paths read as the machine reads them. */
export function visible(text: string): string {
  return text.replace(
    /[\u200b\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`,
  );
}
