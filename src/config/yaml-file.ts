import type Type from "typebox";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../contracts/errors.ts";
import { formatViolation, type Violation, violationOf } from "../contracts/validate.ts";

const MAX_YAML_LENGTH = 1024 * 1024;

/** A lone CR ends a line in YAML, though not for the parser. No offset changes. */
export function withLineFeeds(yaml: string): string {
  return yaml.replaceAll(/\r(?!\n)/g, "\n");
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
  const lineCounter = new LineCounter();
  const document = parseDocument(withLineFeeds(text), { lineCounter, merge: true, prettyErrors: false });
  const fault = (offset: number, message: string): InputError =>
    new InputError(`${name}:${lineCounter.linePos(offset).line}: ${message}`);

  const [syntax] = document.errors;
  if (syntax) throw fault(syntax.pos[0], `not valid YAML: ${syntax.message}`);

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
