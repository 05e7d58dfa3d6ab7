import { grammarOf } from "../../../languages/names.ts";
import { MAX_PARSE_BYTES, type Syntax, withSyntax } from "../../../languages/syntax/parse.ts";

const COMMENTS = ["comment", "line_comment", "block_comment"];
const STRINGS = ["string", "template_string", "raw_string_literal", "string_literal"];
const PLAIN_COMMENT = /^\s*(#|\/\/|\/\*|\*).*|\s(#|\/\/)\s.*/;
/** Leads each further line of a string, so that code which is put in one no longer reads the same. */
const IN_STRING = "¶";

function withoutComments({ root, text }: Syntax): string {
  let [code, end] = ["", 0];
  for (const { type, parent, startIndex, endIndex } of root.descendantsOfType([...COMMENTS, ...STRINGS])) {
    if (startIndex < end) continue;
    const part = text.slice(startIndex, endIndex);
    const isIdle = COMMENTS.includes(type) || parent?.type === "expression_statement";
    code +=
      text.slice(end, startIndex) + (isIdle ? part.replace(/[^\n]/g, "") : part.replaceAll("\n", `\n${IN_STRING}`));
    end = endIndex;
  }
  return code + text.slice(end);
}

/** A file's lines, with comments and strings that stand alone blanked out. */
export async function codeLines(path: string, text: string): Promise<string[]> {
  const grammar = text.length <= MAX_PARSE_BYTES && grammarOf(path);
  if (grammar) return (await withSyntax(grammar, text, withoutComments)).split(/\r?\n/);
  return text.split(/\r?\n/).map((line) => line.replace(PLAIN_COMMENT, ""));
}
