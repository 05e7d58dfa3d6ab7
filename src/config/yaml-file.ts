import type Type from "typebox";
import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../contracts/common/errors.ts";
import { formatViolation, type Violation, violationOf } from "../contracts/common/validate.ts";

const MAX_YAML_LENGTH = 1024 * 1024;
/** To YAML, curly quotes and unusual spaces around a value are part of it. */
const MISTYPED_EDGE = /^[\p{Zs}\u200b\u2060]|[\p{Zs}\u200b\u2060]$|^[“‘].*[”’]$/u;

/** Where the parser's own words speak to a programmer who calls it. */
const SYNTAX_ADVICE: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: "a second document starts here, and a file may hold only one",
};

/** A lone CR ends a line in YAML, though not for the parser. No offset changes. */
export function withLineFeeds(yaml: string): string {
  return yaml.replaceAll(/\r(?!\n)/g, "\n");
}

/** What an editor does not show of a faulty line. */
function hiddenCause(line: string): string {
  const [character] = /[^\P{Zs} ]|[\u200b\u2060]/u.exec(line) ?? [];
  if (!character) return /[“”‘’]/.test(line) ? " (the line has curly quotes: type straight ones)" : "";
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return ` (the line has a non-breaking or invisible space, U+${code}: type it again)`;
}

function offsetOf(document: Document, path: string[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    const marker = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

/**
 * Parses and validates a YAML file. A fault names the file, the line and the key. `check` adds what a schema cannot
 * say. A key with no value counts as left out, as when all its entries are commented out. Where a file holds data
 * and `keepsNull`, a `null` that is written out stays.
 */
export function parseYamlFile<Schema extends Type.TSchema>(
  name: string,
  text: string,
  schema: Schema,
  check: (value: Type.Static<Schema>) => Violation | undefined = () => undefined,
  { keepsNull = false } = {},
): Type.Static<Schema> {
  if (text.length > MAX_YAML_LENGTH) throw new InputError(`${name}: the file is larger than the limit of 1 MiB.`);
  if (text.includes("\0"))
    throw new InputError(`${name}: the file is saved as UTF-16, or is not text: save it as UTF-8.`);
  // Text copied from a web page has non-breaking spaces where its writer saw spaces. Only data may mean them.
  const source = withLineFeeds(keepsNull ? text : text.replaceAll("\u00a0", " "));
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, merge: true, prettyErrors: false });
  const fault = (offset: number, message: string): InputError => {
    const { line } = lineCounter.linePos(offset);
    return new InputError(`${name}:${line}: ${message}${hiddenCause(source.split("\n")[line - 1] ?? "")}`);
  };

  const [syntax] = document.errors;
  if (syntax) throw fault(syntax.pos[0], `not valid YAML: ${SYNTAX_ADVICE[syntax.code] ?? syntax.message}`);
  visit(document, {
    Alias(_, alias, parents) {
      const [target, offset = 0] = [alias.resolve(document), alias.range?.[0]];
      if (!target)
        throw fault(offset, "not valid YAML: a value that starts with * needs quotes, or an anchor above it");
      if (parents.includes(target)) throw fault(offset, "not valid YAML: an alias stands inside its own anchor");
    },
  });

  if (!keepsNull) {
    visit(document, {
      // A reason is only shown, so a damaged one does no harm.
      Pair: (_, { key }) => (String(key) === "reason" ? visit.SKIP : undefined),
      Scalar(_, { source: written = "", range, type }) {
        const offset = range?.[0] ?? 0;
        if (written.includes("\ufffd")) throw fault(offset, "this line is not UTF-8: save the file as UTF-8");
        if (type === "PLAIN" && MISTYPED_EDGE.test(written))
          throw fault(offset, `${written} would not be read as it looks`);
      },
    });
  }

  const filled = document.clone();
  const isLeftOut = (node: unknown): boolean => isScalar(node) && node.value === null && !(keepsNull && node.source);
  visit(filled, { Pair: (_, { value }) => (isLeftOut(value) ? visit.REMOVE : undefined) });
  let value: Type.Static<Schema>;
  try {
    value = filled.toJS() ?? {};
  } catch (error) {
    throw new InputError(`${name}: not valid YAML: ${messageOf(error)}`);
  }

  const violation = violationOf(schema, value) ?? check(value);
  if (violation) throw fault(offsetOf(document, violation.path), formatViolation(violation));
  return value;
}
