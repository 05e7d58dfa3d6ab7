import { pastedInto } from "./expressions.ts";

/** A line of a script, by its offset, with the contexts that its value is made from. */
interface Line {
  offset: number;
  /** Paths such as `env.title` and `github.event.issue.title`. */
  paths: string[];
  /** A program that is not known here stands between them and the value. */
  assumed: boolean;
}

/** What a line does with its value: keeps it in a variable, hands it to later steps, or runs it as code. */
export interface Effect extends Line {
  kind: "variable" | "env" | "output" | "run";
  name: string;
  /** It is written as `name=value`, so a line break in the value begins another entry. */
  isBare?: boolean;
}

const MAX_LINE_LENGTH = 2000;
const VARIABLE = /\$(?:env:|\{)?([A-Za-z_]\w{0,100})|\bprocess\.env\.(\w{1,100})/g;
const ASSIGNMENT = /^(?:(?:export|local|readonly|declare) )?([A-Za-z_]\w{0,100})\+?=(.*)$/;
const ENTRY =
  /^(?:(?:echo|printf|write-output) (?:-\w{1,3} )?)?["']?(?:::set-(output|env) name=([\w-]{1,100})::|([\w-]{1,100})(=|<<))/i;
const DESTINATION = /GITHUB_(ENV|OUTPUT)\b/;
const RUNS_TEXT =
  /(?:^|[;&|] ?|\bthen |\bsudo )(?:eval|iex|invoke-expression|(?:ba|z)?sh -\w{0,3}c|python3? -c|node -e) (?!')(.*)|^(?:echo|printf) ([^|]*)\| ?(?:ba|z)?sh$/i;
/** These leave only chosen characters of their input, or a number or a digest. */
const NARROWS =
  /\btr -(cd|dc|c|cs|d -c)\b|\bs[/|#]\[\^|\/\/\[[\^!]|\b(sha\d+sum|md5sum|shasum|wc|base64)\b|\bgrep -\w{0,3}[ocq]|\$\{#|\$\(\(|%q|@(uri|sh)\b|\b(Number|parseInt|encodeURIComponent)\(|\.(match|test|includes|startsWith|length)\b|\.replace(All)?\(\/\[\^|[=!]==?[ ']/;
const ONE_LINE = /\bhead -(n ?)?1\b|\btr (-d )?["']\\[rn]|\bjq -\w{0,3}c/;
const PASSES_ON = /^(echo|printf|cat|jq|gh|git|head|tail|tr|cut|xargs)$/;

/** Commands and names through which a script fetches outsiders' text for itself. */
function fetchedBy(text: string): string[] {
  const payload = [...text.matchAll(/\bcontext\.payload((?:\??\.\w{1,60}){1,6})/g)];
  const queried = text.includes("GITHUB_EVENT_PATH") ? [...text.matchAll(/[ '"]((?:\.\w{1,60}){2,6})/g)] : [];
  const [, kind, field] = /\bgh (pr|issue) view .{0,200}?--json[ =](title|body|headRefName)(?![\w,])/.exec(text) ?? [];
  const viewed = `github.event.${kind === "pr" ? "pull_request" : "issue"}.${field?.replace("headRefName", "head.ref")}`;
  return [
    ...[...payload, ...queried].map(([, path = ""]) => `github.event${path.replaceAll("?", "").toLowerCase()}`),
    ...(field ? [viewed] : []),
  ];
}

function lineOf(text: string, offset: number, locals: string[] = []): Line {
  if (NARROWS.test(text)) return { offset, paths: [], assumed: false };
  const code = text.replaceAll(/\$\{\{[^}]{0,500}\}\}/g, "");
  const variables = [...code.matchAll(VARIABLE)].map(([, shell, script]) => shell ?? script ?? "");
  const programs = [...code.matchAll(/(?:\$\(|`|\|) ?([\w./-]{1,100})/g)].map(([, name = ""]) => name);
  return {
    offset,
    paths: [
      ...pastedInto(text).map(({ path }) => path),
      ...[...variables, ...locals].map((name) => `env.${name.toLowerCase()}`),
      ...fetchedBy(code),
    ],
    assumed: programs.some((name) => !PASSES_ON.test(name)),
  };
}

function linesOf(script: string): { text: string; offset: number }[] {
  // The same length, so that offsets hold.
  return [...script.replaceAll("\\\n", "  ").matchAll(/\S.*/g)]
    .map(({ 0: text, index }) => ({ text: text.trimEnd().slice(0, MAX_LINE_LENGTH), offset: index }))
    .filter(({ text }) => !/^(#|\/\/)/.test(text));
}

/** For each line, the file of GitHub's that takes its output: by its own redirection, its group's or its heredoc's. */
function destinationsOf(lines: string[]): (Effect["kind"] | undefined)[] {
  const kindOf = (text: string) => DESTINATION.exec(text)?.[1]?.toLowerCase() as Effect["kind"] | undefined;
  const kinds = lines.map(kindOf);
  let heredoc: { end: string; kind: Effect["kind"] | undefined } | undefined;
  for (const [at, text] of lines.entries()) {
    if (heredoc) [kinds[at], heredoc] = [heredoc.kind, text === heredoc.end ? undefined : heredoc];
    const end = /^cat .{0,100}?<<-? ?(\w{1,40})/.exec(text)?.[1];
    if (end) heredoc = { end, kind: kinds[at] };
  }
  let group: Effect["kind"] | undefined;
  for (let at = lines.length - 1; at >= 0; at--) {
    const text = lines[at] ?? "";
    if (/^[})] ?(>|\| ?tee)/.test(text)) group = kinds[at];
    else if (/^[{(]$/.test(text)) group = undefined;
    else kinds[at] ??= group;
  }
  return kinds;
}

/** What a shell script does with values, line by line. */
export function shellEffects(script: string): Effect[] {
  const lines = linesOf(script);
  const destinations = destinationsOf(lines.map(({ text }) => text));
  let open: { name: string; end: string } | undefined;
  return lines.flatMap(({ text: written, offset }, at): Effect[] => {
    const text = written.replace(/^(?:if .{1,300}?; then|then|else|\[.{1,300}?\] &&) /, "");
    const [, command, commanded, name = commanded, sign] = ENTRY.exec(text) ?? [];
    const kind = (command as Effect["kind"] | undefined) ?? destinations[at];
    const value = text.replace(/(>>|\| ?(tee|out-file)) ?[^>|]{0,60}GITHUB_(ENV|OUTPUT).*/i, "");
    if (kind && open) {
      const effect: Effect = { ...lineOf(value, offset), kind, name: open.name };
      if (value.replaceAll(/^echo |["'{} ]/g, "") === open.end) open = undefined;
      return [effect];
    }
    if (kind && name) {
      if (sign === "<<" && !value.includes("\\n"))
        open = { name, end: value.split("<<")[1]?.replaceAll(/["'{} ]/g, "") ?? "" };
      return [{ ...lineOf(value, offset), kind, name, isBare: sign === "=" && !ONE_LINE.test(value) }];
    }
    const [, variable, assigned = ""] = ASSIGNMENT.exec(text) ?? [];
    if (variable)
      return [{ ...lineOf(assigned, offset), kind: "variable", name: variable, isBare: !ONE_LINE.test(assigned) }];
    const [, evaluated, piped] = RUNS_TEXT.exec(text) ?? [];
    // What is escaped is expanded by the inner shell, as data.
    const code = (evaluated ?? piped)?.replaceAll(/\\\$|\$\{\{[^}]{0,500}\}\}/g, "");
    return code ? [{ ...lineOf(code, offset), kind: "run", name: "" }] : [];
  });
}

/** The same for the JavaScript of `actions/github-script`. */
export function scriptEffects(script: string): Effect[] {
  return linesOf(script).flatMap(({ text, offset }): Effect[] => {
    const [, call, entry, variable, value = ""] =
      /(?:\bcore\.(setOutput|exportVariable)\(["'`]([\w-]{1,100})["'`],|^(?:const|let|var) (\w{1,100}) ?=|^return )(.*)/.exec(
        text,
      ) ?? [];
    if (!value || /\bawait\b/.test(value)) return [];
    const locals = value.replaceAll(/'[^']*'|"[^"]*"/g, "").match(/(?<![\w.])[a-z_]\w{0,100}/g) ?? [];
    const kind = variable ? "variable" : call === "exportVariable" ? "env" : "output";
    const line = lineOf(value.replaceAll(/\.(trim|toLowerCase)\(\)/g, ""), offset, locals);
    return [
      {
        ...line,
        assumed: /\w\(/.test(value.replaceAll(/\.(trim|toLowerCase)\(/g, "")),
        kind,
        name: variable ?? entry ?? "result",
      },
    ];
  });
}
