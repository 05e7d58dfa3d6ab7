import { type LineRange, lineCount } from "../../git/diff.ts";
import type { LanguageSupport } from "../language.ts";
import type { Grammar } from "../names.ts";
import { isOtherFormat, withoutTags } from "../templates.ts";
import { asFaulty, faultNodes, joined, unparsedLines } from "./faults.ts";
import { withoutLongData } from "./long-data.ts";
import { parseSyntax, type Syntax } from "./parse.ts";

/** What kept a file from being read in full. */
export interface Gaps {
  unparsed: LineRange[];
  /** It is a template, or another format under the same extension, and is not meant to parse. */
  template: boolean;
}

const MAX_ROUNDS = 4;
const MAX_TRIED_LINES = 12;
/** How much text may be parsed again to mend one file. */
const MAX_REPARSED_LENGTH = 8 * 1024 * 1024;

/** The best parse of one file so far. */
class Draft {
  /** Lines that were blanked so that the rest would parse. */
  setAside: LineRange[] = [];
  private spent = 0;

  constructor(public syntax: Syntax) {}

  get unparsed(): LineRange[] {
    return joined([...unparsedLines(this.syntax.root), ...this.setAside]);
  }

  get canMend(): boolean {
    return this.syntax.root.hasError && this.spent + this.syntax.text.length <= MAX_REPARSED_LENGTH;
  }

  parse(text: string): Promise<Syntax> {
    this.spent += text.length;
    return parseSyntax(this.syntax.grammar, text);
  }

  async adopt(text: string): Promise<void> {
    const next = await this.parse(text);
    this.syntax.root.tree.delete();
    this.syntax = next;
  }

  /** One fault may hide the next, so it goes on while `mend` has anything to change. */
  async rewrite(mend: (syntax: Syntax) => string | Promise<string>): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS && this.canMend; round++) {
      const text = await mend(this.syntax);
      if (text === this.syntax.text) break;
      await this.adopt(text);
    }
  }
}

/** Lines that may hold the first mistake: those of the tokens that were left over, and those that open what is around it. */
function suspectLines({ root }: Syntax): number[] {
  const [fault] = faultNodes(root);
  if (!fault) return [];
  const loose = fault.children.filter((child) => !child.isNamed || child.hasError);
  const around = [fault, fault.previousSibling, fault.parent, fault.parent?.parent, fault.parent?.parent?.parent];
  const rows = [...around, ...loose].flatMap((node) => node?.startPosition.row ?? []);
  return [...new Set(rows)].slice(0, MAX_TRIED_LINES);
}

/** One open bracket or quote can take all that follows with it. Without its line, the rest is read as it was meant. */
async function setAsideMistake(draft: Draft): Promise<boolean> {
  const lines = draft.syntax.text.split("\n");
  const cost = ({ root }: Syntax): number => lineCount(unparsedLines(root)) + Number(root.hasError);
  let best: { row: number; cost: number } | undefined;
  for (const row of suspectLines(draft.syntax)) {
    if (!draft.canMend || best?.cost === 0) break;
    const tried = await draft.parse(lines.with(row, "").join("\n"));
    if (cost(tried) + 1 < (best ? best.cost + 1 : cost(draft.syntax))) best = { row, cost: cost(tried) };
    tried.root.tree.delete();
  }
  if (!best) return false;
  draft.setAside.push({ start: best.row + 1, end: best.row + 1 });
  await draft.adopt(lines.with(best.row, "").join("\n"));
  return true;
}

/** Tells whether the file is a template: with its tags filled in, there is less that does not parse. */
async function fillInTags(draft: Draft): Promise<boolean> {
  const { text } = draft.syntax;
  const before = lineCount(draft.unparsed);
  await draft.rewrite((syntax) => withoutTags(asFaulty(syntax)));
  if (lineCount(draft.unparsed) < before) return true;
  if (draft.syntax.text !== text) await draft.adopt(text);
  return false;
}

async function firstParse(grammar: Grammar, text: string): Promise<Syntax> {
  const short = withoutLongData(text);
  if (short) {
    const syntax = await parseSyntax(grammar, short.text);
    if (short.isSound(syntax)) return syntax;
    syntax.root.tree.delete();
  }
  return parseSyntax(grammar, text);
}

/**
 * Like `withSyntax`, for a reader that wants what a file means and not its exact text. Lines stay where they were;
 * columns do not.
 */
export async function withMeaning<Result>(
  grammar: Grammar,
  { respell }: Pick<LanguageSupport, "respell">,
  text: string,
  read: (syntax: Syntax, gaps: Gaps) => Result,
): Promise<Result> {
  const isForeign = grammar === "typescript" && isOtherFormat(text);
  const draft = new Draft(await firstParse(grammar, isForeign ? "" : text));
  try {
    await draft.rewrite((syntax) => respell(asFaulty(syntax), grammar));
    const template = isForeign || (await fillInTags(draft));
    for (let round = 0; round < MAX_ROUNDS && draft.canMend && (await setAsideMistake(draft)); round++) {
      await draft.rewrite((syntax) => respell(asFaulty(syntax), grammar));
    }
    return read(draft.syntax, { unparsed: draft.unparsed, template });
  } finally {
    draft.syntax.root.tree.delete();
  }
}
