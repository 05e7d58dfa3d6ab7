import Type from "typebox";
import { type AgentTool, agentTool } from "../../../contracts/api/agent-tool.ts";
import { closed } from "../../../contracts/api/index.ts";
import { Words } from "../../../contracts/campaigns/charter.ts";
import { InputError } from "../../../contracts/common/errors.ts";
import type { TurnContext } from "./turn-context.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const LINES_PER_READ = 200;
const LONGEST_LINE = 300;
const LONGEST_OUTPUT = 6000;
const COMMAND_MS = 300_000;
/** With pipes alone: `cp` would take over the input's mode. */
const WRITE = 'mkdir -p -- "$(dirname -- "$1")"; cat "$OUT/input" > "$1"';
const READ = `if [ -f "$1" ]; then exec head -c ${MAX_FILE_BYTES + 1} -- "$1" > "$OUT/text"; fi
  printf 'There is no file %s.\\n' "$1"
  git ls-files --cached --others --exclude-standard | grep -F -m 10 -e "$(basename -- "$1")" | sed 's/^/There is /'
  exit 1`;

const path = Type.String({ minLength: 1, maxLength: 1000 });
const Line = Type.Integer({ minimum: 1 });
const Content = Type.String({ maxLength: MAX_FILE_BYTES });
const ReadFile = Type.Object({ path, from_line: Type.Optional(Line) }, closed);
const Search = Type.Object({ text: Type.String({ minLength: 1, maxLength: 1000 }) }, closed);
const WriteFile = Type.Object({ path, text: Content }, closed);
const ReplaceLines = Type.Object({ path, from_line: Line, to_line: Line, text: Content }, closed);
const Command = Type.Object({ command: Type.String({ maxLength: 20_000, pattern: "^[^\\u0000]+$" }) }, closed);
const Commit = Type.Object({ message: Words }, closed);

async function readText({ worktree }: TurnContext, file: string): Promise<string> {
  const read = await worktree.exchange(READ, [file]);
  return (await read("text", MAX_FILE_BYTES)).toString();
}

/** Masked as a whole, so that no slice can cut a secret in two. From past the end, it is the last lines. */
function excerpt({ mask }: TurnContext, text: string, wanted: number, count: number): string {
  const lines = mask(text).replace(/\n$/, "").split(/\r?\n/);
  const from = wanted > lines.length ? Math.max(lines.length - count + 1, 1) : wanted;
  const shown = lines.slice(from - 1, from - 1 + count).map((line, n) => `${from + n}|${line.slice(0, LONGEST_LINE)}`);
  return `${shown.join("\n")}\n(${lines.length} lines in all)`;
}

async function runCommand(
  { worktree, mask, context }: TurnContext,
  command: string[],
  call: AbortSignal,
): Promise<string> {
  const signal = AbortSignal.any([context.signal, call]);
  const { output, exitCode, timedOut } = await worktree.run(command, { timeoutMs: COMMAND_MS, signal });
  return `${mask(output).slice(-LONGEST_OUTPUT)}\n(${timedOut ? "timed out" : `exit ${exitCode}`})`;
}

/** By lines and not by quoting: the line that holds a key is one that the agent is never shown. */
async function replaceLines(
  turnContext: TurnContext,
  { path: file, from_line, to_line, text }: Type.Static<typeof ReplaceLines>,
): Promise<string> {
  const before = await readText(turnContext, file);
  if (before.includes("\uFFFD")) throw new InputError("The file is not UTF-8: edit it with run_command.");
  const lines = before.split(/(?<=\n)/);
  if (to_line < from_line || to_line > lines.length) throw new InputError(`The file has lines 1 to ${lines.length}.`);
  const newline = lines[from_line - 1]?.endsWith("\r\n") ? "\r\n" : "\n";
  const fresh = text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  const after = lines
    .toSpliced(from_line - 1, to_line - from_line + 1, fresh.map((line) => line + newline).join(""))
    .join("");
  await turnContext.worktree.exchange(WRITE, [file], after);
  return excerpt(turnContext, after, Math.max(from_line - 2, 1), Math.min(fresh.length + 4, LINES_PER_READ));
}

export function fileReaders(turnContext: TurnContext): AgentTool[] {
  return [
    agentTool({
      name: "read_file",
      description: `Read ${LINES_PER_READ} numbered lines of a file, by its path from the repository root.`,
      input: ReadFile,
      readOnly: true,
      run: async ({ path: file, from_line = 1 }) =>
        excerpt(turnContext, await readText(turnContext, file), from_line, LINES_PER_READ),
    }),
    agentTool({
      name: "search",
      description: "Find the lines that contain an exact text.",
      input: Search,
      readOnly: true,
      run: ({ text }, { signal }) =>
        runCommand(
          turnContext,
          ["git", "grep", "-n", "-I", "--untracked", "-F", "-e", text.replaceAll("\0", "")],
          signal,
        ),
    }),
  ];
}

export function fileEditors(turnContext: TurnContext): AgentTool[] {
  return [
    agentTool({
      name: "write_file",
      description: "Create a file, or replace all of one.",
      input: WriteFile,
      run: ({ path: file, text }) => turnContext.worktree.exchange(WRITE, [file], text).then(() => "Written."),
    }),
    agentTool({
      name: "replace_lines",
      description: "Replace the lines from_line to to_line of a file, both included. An empty text deletes them.",
      input: ReplaceLines,
      run: (args) => replaceLines(turnContext, args),
    }),
    agentTool({
      name: "run_command",
      description: "Run a shell command in your worktree, with no network. What it prints is not evidence.",
      input: Command,
      run: ({ command }, { signal }) => runCommand(turnContext, ["sh", "-c", command], signal),
    }),
    agentTool({
      name: "commit",
      description: "Commit all your edits.",
      input: Commit,
      run: ({ message }) =>
        turnContext.worktree
          .exchange('git add --all; git commit --quiet --message "$1"', [message])
          .then(() => "Committed."),
    }),
  ];
}
