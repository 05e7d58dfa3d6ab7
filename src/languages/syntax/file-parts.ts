import { childrenOf, type Ir, type Program } from "../../analysis/ir.ts";
import { messageOf } from "../../contracts/common/errors.ts";
import { languageFor } from "../index.ts";
import type { Import, Outline } from "../language.ts";
import { grammarOf } from "../names.ts";
import { isTestPath } from "../roles.ts";
import { declarationsIn } from "./declarations.ts";
import { emptyHandlersIn } from "./empty-handlers.ts";
import { isMinified } from "./parse.ts";
import { type Gaps, withMeaning } from "./reading.ts";

export interface LoweredFile extends Program, Gaps {
  imports: Pick<Import, "specifier" | "names">[];
  minified: boolean;
}

/** What one parse of a source file gives. */
export interface FileParts {
  outline: Outline;
  program: LoweredFile;
}

export type Part = keyof FileParts;
export type Analysed<Value> = { value: Value } | { failure: string };

function attempt<Value>(work: () => Value): Analysed<Value> {
  try {
    return { value: work() };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

function importsIn(program: Program): LoweredFile["imports"] {
  const found = new Map<string, Set<string>>();
  const queue: Ir[] = [...program.body];
  for (const node of queue) {
    for (const child of childrenOf(node)) queue.push(child);
    if (node.kind !== "import") continue;
    const names = found.get(node.specifier) ?? new Set();
    found.set(node.specifier, node.name ? names.add(node.name) : names);
  }
  return [...found].map(([specifier, names]) => ({ specifier, names: [...names] }));
}

/** Parses a file once for all its parts. Few tests are ever lowered, so a test's program is made only when `wanted`. */
export async function readParts(
  path: string,
  text: string,
  wanted: Part,
): Promise<{ [Name in Part]: Analysed<FileParts[Name]> }> {
  const [grammar, language] = [grammarOf(path), languageFor(path)];
  const [isTest, minified] = [isTestPath(path), isMinified(text)];
  try {
    if (!grammar || !language) throw new Error("its language has no rules");
    return await withMeaning(grammar, language, text, (syntax, gaps) => {
      const lower = (): LoweredFile => {
        const lowered = language.lower(syntax);
        return { ...lowered, ...gaps, imports: importsIn(lowered), minified };
      };
      const program = isTest && wanted !== "program" ? { failure: "not asked for" } : attempt(lower);
      const outline = attempt((): Outline => {
        const emptyHandlers = emptyHandlersIn(syntax);
        return {
          ...language.outline(syntax),
          partial: gaps.unparsed.length > 0,
          minified,
          declares: "value" in program && !isTest ? declarationsIn(program.value) : undefined,
          emptyHandlers: emptyHandlers.length > 0 ? emptyHandlers : undefined,
        };
      });
      return { outline, program };
    });
  } catch (error) {
    const failed = { failure: messageOf(error) };
    return { outline: failed, program: failed };
  }
}
