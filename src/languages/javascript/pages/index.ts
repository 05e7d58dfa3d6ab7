import { createHash } from "node:crypto";
import { block, type Program } from "../../../analysis/ir.ts";
import type { LanguageSupport } from "../../language.ts";
import type { Grammar, PageKind } from "../../names.ts";
import { withMeaning } from "../../syntax/reading.ts";
import { javascript } from "../index.ts";
import { componentProgram } from "./component.ts";
import { pageCode } from "./page-code.ts";

/** A text to parse, and how to read its tree. */
export interface Readable {
  grammar: Grammar | undefined;
  language: LanguageSupport | undefined;
  text: string;
}

const NOTHING: Program = { body: [], reassigned: [] };

/** A page as a source file: its scripts on their own lines, and a lowering that adds what its markup runs. */
export async function asSource(kind: PageKind, page: string): Promise<Readable> {
  const { grammar, scripts, markup } = pageCode(kind, page);
  const drawn = markup ? await withMeaning(grammar, javascript, markup, javascript.lower) : NOTHING;
  const lower: LanguageSupport["lower"] = (syntax) => {
    const script = javascript.lower(syntax);
    if (kind === "html") return { ...script, body: [...script.body, block(drawn.body)] };
    // A lowering does not know its file's path.
    return componentProgram(kind, script, drawn, createHash("sha1").update(page).digest("hex").slice(0, 10));
  };
  return { grammar, language: { ...javascript, lower }, text: scripts };
}
