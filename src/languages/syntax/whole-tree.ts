import { languageFor } from "../index.ts";
import { grammarOf } from "../names.ts";
import { type PlainNode, plainTree } from "./plain-tree.ts";
import { withMeaning } from "./reading.ts";

/** A file's tree, if all of it parses. Its lines are the file's, but its columns may not be. */
export async function wholeTreeOf(path: string, text: string): Promise<PlainNode | undefined> {
  const [grammar, language] = [grammarOf(path), languageFor(path)];
  if (!grammar || !language) return undefined;
  return withMeaning(grammar, language, text, (syntax, { unparsed, template }) =>
    unparsed.length > 0 || template ? undefined : plainTree(syntax),
  );
}
