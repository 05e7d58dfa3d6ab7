import { basename } from "node:path/posix";
import type { Fault } from "../fault.ts";
import { descendants, type Place, type Value } from "../value.ts";

const RUNNER = /(?:(?:ba|da|z|k|a)?sh|python[\d.]{0,5}|perl|ruby|node|php|pwsh)/.source;
const PREFIX = /(?:(?:sudo|env|exec|-[\w-]{1,20}|\w{1,60}=\S{0,200}) {1,9}){0,9}(?:\/[\w/]{1,30}\/)?/.source;
/** With a script or a module of its own, an interpreter takes the download as data. */
const PIPED = new RegExp(
  `\\| {0,9}${PREFIX}${RUNNER}(?: {1,9}-[abd-ln-z]{1,5}){0,5} {0,9}(?:$|[)"'>]|\\d>|- |-$|-- |(?<=-s ))`,
);
const SUBSTITUTED = new RegExp(
  `(?:\\b${RUNNER}|\\beval|\\bsource|(?:^| )\\.) [-\\w ]{0,20}["']?(?:< )?(?:[$<]\\(|\`) {0,9}$`,
);
const RUNS = new RegExp(`^${PREFIX}(?:${RUNNER}|source|\\.|chmod|install|dpkg|rpm|java) `);
const FETCHER = /(?<![\w.-])(curl|wget) /;
const TRUSTS_ANY = { curl: / (-[fsSLvqgO46#]{0,9}k[a-zA-Z]{0,9}|--insecure)(?= |$)/, wget: / --no-check-cert\w{0,9}/ };
const PLAIN_ADDRESS =
  /(?:^| )["']?(?:(?:http|ftp):\/\/([\w.-]{1,200})|((?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|io|dev))(?=[/ "']|$))/;
/** The machine itself, its cloud's own services, and names that only a private network knows. */
const NEARBY = /^([\w-]+|(127|10|169\.254|192\.168)\.[\d.]+)$|\.(local|internal|svc|localhost)$/;
const VERIFIES = /\b(sha(256|384|512)sum|shasum|gpgv?|cosign|minisign|openssl dgst)\b/;
const MAX_COMMAND_LENGTH = 4000;
/** How many later commands are searched for one that runs a saved download. */
const LOOKAHEAD = 50;

export interface Command extends Place {
  text: string;
}

/** A script's pipelines, each on one line and at the line where it begins. */
export function commandsOf(script: string, { file, line }: Place): Command[] {
  const commands: Command[] = [];
  let [isOpen, at] = [false, line];
  for (const written of script.split("\n")) {
    const text = written.trim().replaceAll("\t", " ");
    if (!text.startsWith("#")) {
      for (const [index, part] of text
        .replace(/\\$/, "")
        .split(/&&|\|\||;/)
        .entries()) {
        const last = isOpen && index === 0 ? commands.at(-1) : undefined;
        if (last?.text) last.text = `${last.text} ${part.trim()}`.trim().slice(0, MAX_COMMAND_LENGTH);
        else commands.push({ file, line: at, text: part.trim().slice(0, MAX_COMMAND_LENGTH) });
      }
      isOpen = /[\\|]$/.test(text);
    }
    at++;
  }
  return commands.filter(({ text }) => text);
}

function savedName(fetch: string): string | undefined {
  const named =
    /(?: -[a-zA-Z]{0,9}[oO]| --output(?:-document)?| >)[ =]{0,9}["']?(?!\w{3,5}:)([\w./~$][^\s"']{0,200})/.exec(fetch);
  const path = named?.[1] ?? /:\/\/[^\s"'?]{1,500}/.exec(fetch)?.[0];
  return path && basename(path);
}

function runs({ text }: Command, name: string): boolean {
  const at = text.split(/[ "']+/).findIndex((word) => basename(word) === name);
  return at === 0 || (at > 0 && RUNS.test(text) && !/^chmod 0?[46][04]{2} /.test(text));
}

function faultOf(command: Command, later: Command[]): Fault[] {
  const found = FETCHER.exec(command.text);
  if (!found || /^(echo|printf) /.test(command.text)) return [];
  const [before, rest] = [command.text.slice(0, found.index), command.text.slice(found.index)];
  const [fetch = ""] = rest.split("|");
  const flag = TRUSTS_ANY[found[1] as "curl" | "wget"].exec(fetch)?.[1 - Number(found[1] === "wget")]?.trim();
  const plain = /https:\/\//.test(fetch) ? null : PLAIN_ADDRESS.exec(fetch);
  const host = plain?.[1] ?? plain?.[2] ?? /https:\/\/([\w.-]{1,200})/.exec(fetch)?.[1];
  if (!(flag || plain) || (host && (flag ? /^(localhost|127\.)/ : NEARBY).test(host))) return [];

  const name = savedName(fetch) ?? "";
  const runner = name ? later.findIndex((each) => runs(each, name)) : -1;
  const isSavedAndRun =
    runner >= 0 && !later.some(({ text }, at) => VERIFIES.test(text) && (at < runner || text.includes(name)));
  if (!PIPED.test(rest) && !SUBSTITUTED.test(before) && !isSavedAndRun) return [];
  const isCluster = flag !== undefined && /^-\w\w/.test(flag);
  return [
    {
      rule: "unverified-download",
      at: command,
      title: `A download${host ? ` from ${host}` : ""} is run ${flag ? "with certificate checks off" : "from plain HTTP"}`,
      fix: flag
        ? `Remove ${isCluster ? `the k of ${flag}` : flag}. If the server has a private authority, install that authority's certificate.`
        : "Fetch it from an https:// address, or compare its SHA-256 before running it.",
    },
  ];
}

export const downloadFaults = (commands: Command[]): Fault[] =>
  commands.flatMap((command, index) =>
    FETCHER.test(command.text) ? faultOf(command, commands.slice(index + 1, index + 1 + LOOKAHEAD)) : [],
  );

const SCRIPT_KEY = /^(command|args|entrypoint|inline|(userdata|customdata)(base64)?|\w*script)$/;

/** Checks the commands and start-up scripts anywhere in a resource. */
export function scriptFaults(root: Value): Fault[] {
  const scripts = descendants(root).filter(({ key, value }) => value.text !== undefined && SCRIPT_KEY.test(key));
  return downloadFaults(scripts.flatMap(({ value }) => commandsOf(value.text ?? "", value.origin ?? value)));
}
