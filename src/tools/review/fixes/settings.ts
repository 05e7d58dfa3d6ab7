import type { Fixer } from "./fix.ts";

/** A setting as it is written, and what makes it safe. */
const REPAIRS: Record<string, [written: RegExp, repair: (written: string) => string]> = {
  "privileged-container": [/(?<=\bprivileged"?[ \t]{0,40}[:=][ \t]{0,9})true\b/g, () => "false"],
  "deletion-protection-removed": [/(?<==[ \t]{0,9})false\b/g, () => "true"],
  "public-bucket": [/"(public-read(-write)?|authenticated-read|blob|container)"/g, () => '"private"'],
  "unverified-download": [
    /(?<=\b(curl|wget)\b[^|&;\n]{0,300}) (--insecure|--no-check-certificate|-[fsSL]{0,9}k[a-zA-Z]{0,9})(?= )/g,
    (flag) => (/^ (--|-k$)/.test(flag) ? "" : flag.replace("k", "")),
  ],
};

/** Turns a setting of the infrastructure back, where its line spells it out once. */
export const fixSetting: Fixer = ({ finding, text, start, end }) => {
  const [written, repair] = REPAIRS[finding.rule.replace("infrastructure/", "")] ?? [];
  const [match, other] = written ? text.slice(start, end).matchAll(written) : [];
  if (!match || other || !repair) return undefined;
  const at = start + match.index;
  return { advice: finding.fix_suggestion, edits: [{ start: at, end: at + match[0].length, text: repair(match[0]) }] };
};
