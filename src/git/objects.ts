import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { failureOf, GitError, type GitOptions, spawnGit } from "./command.ts";

interface GitObject {
  id: string;
  /** `missing` or `ambiguous` where the name gives no object. */
  type: string;
  size: number;
  /** Empty unless the contents were asked for. */
  bytes: Buffer;
}

/** Reads a repository's objects through one `git cat-file`, since starting git costs more than most of its answers. */
export interface ObjectReader {
  contents(name: string): Promise<GitObject>;
  info(name: string): Promise<GitObject>;
  close(): Promise<void>;
}

interface Question {
  line: string;
  withContents: boolean;
  resolve(object: GitObject): void;
  reject(error: Error): void;
}

const NEWLINE = 10;
const NO_BYTES = Buffer.alloc(0);
const WRONG_USAGE = 129;

/** A process that is started by a question, and ends when it has had none for `idleMs`. */
class CatFile {
  private child?: ChildProcessWithoutNullStreams;
  private ended?: Promise<unknown>;
  private timer?: NodeJS.Timeout;
  /** Those before `answered` are done: `shift` is slow on a long array. */
  private questions: Question[] = [];
  private answered = 0;
  private errors: Buffer[] = [];
  private header = "";
  private body?: { object: GitObject; filled: number };

  constructor(
    private readonly mode: string,
    private readonly options: GitOptions,
    private readonly idleMs: number,
  ) {}

  ask(line: string, withContents: boolean): Promise<GitObject> {
    return new Promise((resolve, reject) => this.send({ line, withContents, resolve, reject }));
  }

  async close(): Promise<void> {
    const { child, ended } = this;
    if (!child) return;
    for (const { reject } of this.detach()) reject(new Error("The repository was closed."));
    this.hold(child, true);
    child.kill();
    await ended;
  }

  private send(question: Question): void {
    const child = this.child ?? this.start();
    if (this.questions.push(question) === 1) {
      clearTimeout(this.timer);
      // Warnings about earlier questions would not explain a failure of this one.
      this.errors = [];
      this.hold(child, true);
    }
    if (!child.stdin.writableCorked) {
      child.stdin.cork();
      process.nextTick(() => child.stdin.uncork());
    }
    child.stdin.write(`${question.line}\n`);
  }

  /** Only a process that owes an answer keeps Node running. */
  private hold(child: ChildProcessWithoutNullStreams, isHeld: boolean): void {
    for (const handle of [child, ...(child.stdio as unknown as Socket[])]) handle?.[isHeld ? "ref" : "unref"]();
  }

  /** Forgets the process, and returns what it has not answered. */
  private detach(): Question[] {
    const open = this.questions.slice(this.answered);
    clearTimeout(this.timer);
    Object.assign(this, { child: undefined, questions: [], answered: 0, header: "", body: undefined });
    return open;
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = spawnGit(["cat-file", this.mode], this.options);
    child.stdin.on("error", () => {});
    child.stderr.on("data", (chunk: Buffer) => child === this.child && this.errors.push(chunk));
    child.stdout.on("data", (chunk: Buffer) => child === this.child && this.read(chunk));
    this.ended = new Promise<Error>((resolve) => {
      child.on("error", (error) => resolve(new Error(`Cannot run git: ${error.message}`)));
      child.on("exit", () => child !== this.child && resolve(new Error("closed")));
      child.on("close", (code) => resolve(failureOf(this.errors, code)));
    }).then((error) => {
      if (child === this.child) for (const { reject } of this.detach()) reject(error);
    });
    this.child = child;
    return child;
  }

  private read(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      if (this.body) {
        const { object, filled } = this.body;
        // A line break follows the contents.
        const taken = Math.min(object.size + 1 - filled, chunk.length - at);
        if (filled < object.size) chunk.copy(object.bytes, filled, at, at + taken);
        at += taken;
        this.body.filled += taken;
        if (this.body.filled > object.size) this.answer(object);
        continue;
      }
      const end = chunk.indexOf(NEWLINE, at);
      this.header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      at = end + 1;
      const [id = "", type = "", size] = this.header.split(" ");
      const object = { id, type, size: Number(size ?? 0), bytes: NO_BYTES };
      this.header = "";
      if (size === undefined || !this.questions[this.answered]?.withContents) this.answer(object);
      else this.body = { object: { ...object, bytes: Buffer.allocUnsafe(object.size) }, filled: 0 };
    }
  }

  private answer(object: GitObject): void {
    this.body = undefined;
    this.questions[this.answered++]?.resolve(object);
    if (this.answered < this.questions.length || !this.child) return;
    [this.questions, this.answered] = [[], 0];
    this.hold(this.child, false);
    if (Number.isFinite(this.idleMs)) this.timer = setTimeout(() => void this.close(), this.idleMs).unref();
  }
}

export function objectReader(options: GitOptions, idleMs: number): ObjectReader {
  const [both, contents, info] = ["--batch-command", "--batch", "--batch-check"].map(
    (mode) => new CatFile(mode, options, idleMs),
  ) as [CatFile, CatFile, CatFile];
  // Before 2.36, git needs a process for each kind of question.
  let isOld = false;

  async function ask(command: "contents" | "info", name: string): Promise<GitObject> {
    if (!/^\S+$/.test(name)) throw new Error(`"${name}" cannot name an object.`);
    const withContents = command === "contents";
    try {
      if (!isOld) return await both.ask(`${command} ${name}`, withContents);
    } catch (error) {
      if (!(error instanceof GitError && error.exitCode === WRONG_USAGE)) throw error;
      isOld = true;
    }
    return (withContents ? contents : info).ask(name, withContents);
  }

  return {
    contents: (name) => ask("contents", name),
    info: (name) => ask("info", name),
    close: async () => void (await Promise.all([both.close(), contents.close(), info.close()])),
  };
}
