import { createHash } from "node:crypto";
import { oncePer } from "../../git/once-per.ts";
import type { FunctionIr, Program } from "../ir.ts";

export const digestOf = (text: string): string => createHash("sha1").update(text).digest("base64").slice(0, 10);

interface Parts {
  /** The digest of all but the bodies of the functions, which are listed. Neither depends on where lines fall. */
  outside: string;
  functions: FunctionIr[];
}

export const partsOf = oncePer((program: Program): Parts => {
  const functions: FunctionIr[] = [];
  const text = JSON.stringify(program, function (this: { kind?: string }, key, value: unknown) {
    if (key === "body" && this.kind === "function") return void functions.push(this as FunctionIr);
    return key === "line" || key === "end" || key === "unparsed" ? undefined : value;
  });
  return { outside: digestOf(text), functions };
});

const bodyDigest = oncePer(({ body }: FunctionIr): string =>
  digestOf(JSON.stringify(body).replace(/"(?:line|end)":\d+/g, "")),
);

/** The digest of one top-level function by its number, or with none, of the rest of the file. */
export function partDigest(program: Program | undefined, part: string): string {
  if (!program) return "";
  const { outside, functions } = partsOf(program);
  const fn = functions[Number(part)];
  return part === "" ? outside : fn ? bodyDigest(fn) : "";
}

export function answerDigest(answer: unknown): string {
  const isNothing = !answer || (Array.isArray(answer) && answer.length === 0);
  return isNothing ? "" : digestOf(JSON.stringify(answer));
}
