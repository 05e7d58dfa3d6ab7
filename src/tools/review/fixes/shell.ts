import { listed } from "../../../contracts/common/wording.ts";
import type { PlainNode } from "../../../languages/syntax/plain-tree.ts";
import { BREAK, type BuiltText, builtText, expression, HOLE } from "./built-text.ts";
import { type Call, sinkAt, standsFor } from "./calls.ts";
import { type Edit, type Fixer, inserting, lineStart, replacing, type Site, shown } from "./fix.ts";

const WORD = /^(?:([\w\0@%+=:,./-]{1,500})|'([\w\0@%+=:,./ -]{1,500})'|"([\w\0@%+=:,./ -]{1,500})")$/;
/** The shell's own commands, and programs that run what they are given or are scripts on Windows. */
const NEEDS_MORE =
  /^(cd|source|\.|export|eval|exec|set|type|command|time|ulimit|umask|dir|copy|del|start|(ba|z|da|k)?sh|cmd|powershell|pwsh|python[\d.]{0,9}|node|perl|ruby|php|su|sudo|env|nohup|timeout|xargs|watch|ssh|awk|sed|find|npm|npx|yarn|pnpm|docker|kubectl)$/;
/** These take `--` before their operands. */
const ENDS_OPTIONS = /^(ping|ls|cat|wc|grep|rm|cp|mv|mkdir|touch|du|head|tail|file|stat|gzip|curl|wget|git clone)$/;
/** An option of these can run a program or write a file. */
const HAS_RISKY_OPTIONS =
  /^(git|hg|svn|curl|wget|tar|zip|unzip|7z|rsync|scp|nmap|ffmpeg|convert|magick|make|pip3?|psql|mysql|sqlite3|openssl|tcpdump)$/;
const MAY_BE_SEVERAL = /arg|flag|opt|param(eter)?s$|cmd|command|join\(|quote|escape|s$/i;

/** The words of a command that uses nothing of the shell's but its spaces and quotes, each as an expression. */
function wordsOf({ shape, holes }: BuiltText, language: string): string[] | undefined {
  const words = (shape.replaceAll(BREAK, "").match(/(?:'[^']{0,500}'|"[^"]{0,500}"|[^ ])+/g) ?? []).map(
    (word) => WORD.exec(word)?.slice(1).find(Boolean) ?? "",
  );
  const program = words[0]?.split("/").at(-1) ?? "";
  if (words.includes("") || /[\0=]/.test(words[0] ?? HOLE) || NEEDS_MORE.test(program)) return undefined;
  if (
    holes.some(({ code }) =>
      MAY_BE_SEVERAL.test(code.replace(/^[\s\S]{0,200}(?:request\.\w{1,9}|req\.\w{1,9})/, "").replace(/ss$/, "")),
    )
  )
    return undefined;
  const first = words.findIndex((word) => word.startsWith(HOLE));
  const isOperand =
    first > 0 && !words[first - 1]?.startsWith("-") && !words.slice(first).some((word) => word.startsWith("-"));
  if (isOperand && !words.includes("--") && [program, `${program} ${words[1]}`].some((name) => ENDS_OPTIONS.test(name)))
    words.splice(first, 0, "--");
  if (first > 0 && HAS_RISKY_OPTIONS.test(program) && !words.slice(0, first + 1).includes("--")) return undefined;
  const left = [...holes];
  return words.map((word) => {
    const own = left.splice(0, word.split(HOLE).length - 1);
    const code = expression(word, own, language);
    if (word !== HOLE || own[0]?.isAdded || language === "javascript") return code;
    return language === "python" ? `str(${code})` : `fmt.Sprint(${code})`;
  });
}

function inPython({ text }: Site, call: Call, command: PlainNode, words: string[]): Edit[] | undefined {
  const list = replacing(command, `[${words.join(", ")}]`);
  const at = call.args.findIndex((each) => /^shell ?= ?True$/.test(each.text));
  const [before, shell] = [call.args[at - 1], call.args[at]];
  if (before && shell)
    return /executable/.test(call.place.node.text)
      ? undefined
      : [list, { start: before.end, end: shell.end, text: "" }];
  // `os.system` gives a wait status, and no exit code.
  if (call.callee !== "os.system" || call.place.parent?.node.type !== "expression_statement") return undefined;
  const edits = [list, { start: call.place.node.start, end: call.name.end, text: "subprocess.call" }];
  if (/^import (\w{1,40}, ){0,20}subprocess\b(?! as)/m.test(text)) return edits;
  const imports = text.search(/^import (\w{1,40}, ){0,20}os\b/m);
  return imports < 0 ? undefined : [...edits, inserting(lineStart(text, imports), "import subprocess\n")];
}

function inScript({ text }: Site, call: Call, command: PlainNode, [program, ...rest]: string[]): Edit[] | undefined {
  const name = { exec: "execFile", execSync: "execFileSync" }[call.method];
  const options = call.args[1];
  const isPlain =
    !options ||
    (options.type === "object"
      ? !/shell|\.\.\./.test(options.text)
      : /function|^(cb|callback|done)$/.test(`${options.type === "identifier" ? options.text : options.type}`));
  if (!name || !isPlain || command !== call.args[0] || /shelljs|promisify/.test(text)) return undefined;
  const edits = [replacing(call.name, name), replacing(command, `${program}, [${rest.join(", ")}]`)];
  const source = `(?:from|= require\\() ?["'](?:node:)?child_process["']`;
  if (call.callee !== call.method) {
    const owner = call.callee.slice(0, -call.method.length - 1);
    return owner.includes("child_process") || (/^\w+$/.test(owner) && new RegExp(`\\b${owner} ${source}`).test(text))
      ? edits
      : undefined;
  }
  const taken = new RegExp(`\\{([\\w\\s,]{1,200})\\} ${source}`).exec(text);
  const at = taken?.[1]?.search(new RegExp(`\\b${call.method}\\s{0,9}(,|$)`)) ?? -1;
  if (!taken || at < 0) return undefined;
  if (taken[1]?.split(/[\s,]/).includes(name)) return edits;
  const isOnlyUse = text.split(new RegExp(`\\b${call.method}\\b`)).length === 3;
  const start = taken.index + 1 + at;
  return [
    ...edits,
    replacing({ start, end: start + call.method.length }, isOnlyUse ? name : `${call.method}, ${name}`),
  ];
}

function inGo(_: Site, { args }: Call, command: PlainNode, words: string[]): Edit[] | undefined {
  const [shell, flag, line] = args.slice(-3);
  if (!shell || line !== command || flag?.text !== '"-c"' || !/^"(\/bin\/)?(ba)?sh"$/.test(shell.text))
    return undefined;
  return [{ start: shell.start, end: command.end, text: words.join(", ") }];
}

const REWRITES: Record<string, typeof inPython> = { python: inPython, javascript: inScript, go: inGo };

export const fixShell: Fixer = (site) => {
  const call = sinkAt(site, ({ method }) =>
    /^(system|run|call|Popen|check_\w+|exec(Sync)?|Command(Context)?)$/.test(method),
  );
  const argument = call?.args.at(site.language === "go" ? -1 : 0);
  const command = call && argument && standsFor(call, argument);
  const built = command && builtText(command);
  const words = built?.holes.length ? wordsOf(built, site.language) : undefined;
  const edits = call && command && words && REWRITES[site.language]?.(site, call, command, words);
  if (!edits) return undefined;
  const names = listed(built?.holes.map(({ code }) => shown(code)) ?? []);
  return {
    advice: `Run ${shown(words[0]?.slice(1, -1) ?? "")} with no shell, and pass ${names} in a list of arguments.`,
    edits,
  };
};
