import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { Place, Value } from "./value.ts";

/** Each use of an anchor repeats its values, so a small file could otherwise hold millions. */
const MAX_VALUES = 500_000;
const MAX_DEPTH = 100;

/** Reads one document of YAML or JSON that begins at `start`. Of a faulty one, it gives as much as parses. */
export function readYaml(text: string, start: Place): { value: Value; isValid: boolean } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const anchors = new Map<string, { value: Value; size: number }>();
  let count = 0;

  const lineOf = (node: unknown): number =>
    start.line + lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line - 1;

  function contentOf(node: unknown, depth: number): Partial<Value> {
    if (isSeq(node)) return { items: node.items.map((item) => convert(item, depth + 1)) };
    if (isScalar(node)) {
      const isBlock = node.type === "BLOCK_LITERAL" || node.type === "BLOCK_FOLDED";
      return node.value === null ? { items: [] } : { text: String(node.value), line: lineOf(node) + Number(isBlock) };
    }
    if (!isMap(node)) return {};
    const [merged, own]: [[string, Value][][], [string, Value][]] = [[], []];
    for (const { key, value } of node.items) {
      const [name, field] = [isScalar(key) ? String(key.value) : "", convert(value, depth + 1)];
      if (name !== "<<") own.push([name, field]);
      else for (const each of field.items ?? [field]) merged.unshift([...(each.fields ?? [])]);
    }
    return { fields: new Map([...merged.flat(), ...own]) };
  }

  function convert(node: unknown, depth: number): Value {
    const anchored = isAlias(node) ? anchors.get(node.source) : undefined;
    const before = count;
    count += anchored?.size ?? 1;
    if (count > MAX_VALUES) throw new Error(`it holds more than ${MAX_VALUES} values`);
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
    const value = anchored?.value ?? { file: start.file, line: lineOf(node), ...contentOf(node, depth) };
    if (isNode(node) && !isAlias(node) && node.anchor) anchors.set(node.anchor, { value, size: count - before });
    return value;
  }
  return { value: convert(document.contents, 0), isValid: document.errors.length === 0 };
}

/** A file's documents with their first lines, so that those of no concern need not be parsed. */
export function splitDocuments(text: string): { text: string; line: number }[] {
  let next = 1;
  return text.split(/^(?=---(?:\s|$))/m).map((part) => {
    const line = next;
    next += part.split("\n").length - 1;
    return { text: part, line };
  });
}

/** A value that holds JSON or YAML as text, as a policy in a heredoc does, read as what it holds. */
export function decoded(value: Value): Value {
  return value.text === undefined ? value : readYaml(value.text, value.origin ?? value).value;
}
