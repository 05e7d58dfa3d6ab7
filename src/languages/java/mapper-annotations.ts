import { lastSegment } from "../../analysis/ir.ts";
import type { Tree } from "../../git/tree.ts";
import { isTestPath } from "../roles.ts";
import { lineCounter } from "../syntax/line-numbers.ts";
import { withSyntax } from "../syntax/parse.ts";
import { plainTree } from "../syntax/plain-tree.ts";
import { attributeOf, type MappedStatement, type Mapper, readMapper } from "./mappers.ts";
import { javaResolver } from "./resolver.ts";

interface StatementPlace {
  id: string;
  file: string;
  line_start: number;
  line_end: number;
}

/** A mapper's interface, with an annotation for each statement of its XML that pastes a value. No line has moved. */
export interface AnnotatedMapper {
  text: string;
  /** By the line of each annotation, where the statement's holes are. */
  places: Map<number, StatementPlace>;
  /** The XML files that it was made from. */
  sources: string[];
}

const MAX_BYTES = 1024 * 1024;
const MAX_INCLUDES = 20;
const PASTED = /\$\{\s{0,9}(\w{1,99})((?:\.\w{1,99}){0,9})[^{}]{0,99}\}/g;

export const mayBeMapper = (path: string): boolean =>
  /\.xml$/i.test(path) && /map|mybatis|dao|repositor|sql/i.test(path) && !isTestPath(path);

/** A statement with the fragments that it includes, each once. */
function partsOf(statement: MappedStatement, { statements, namespace }: Mapper): MappedStatement[] {
  const parts = new Set([statement]);
  for (const { body } of parts) {
    for (const [tag] of body.matchAll(/<include\b[^<>]{0,500}>/g)) {
      const id = attributeOf(tag, "refid")?.replace(`${namespace}.`, "");
      const part = statements.find((each) => each.tag === "sql" && each.id === id);
      if (part && parts.size < MAX_INCLUDES) parts.add(part);
    }
  }
  return [...parts];
}

/** The holes that a caller fills, each as the path to its value and its offset. */
function holesOf(parts: MappedStatement[]): { path: string; offset: number }[] {
  // A loop's item stands for its collection. What `<bind>` and `<property>` name is the statement's own.
  const locals = new Map<string | undefined, string | undefined>();
  for (const [tag, kind] of parts.flatMap(({ body }) => [
    ...body.matchAll(/<(foreach|bind|property)\b[^<>]{0,500}>/g),
  ])) {
    if (kind === "foreach") locals.set(attributeOf(tag, "item"), attributeOf(tag, "collection"));
    else locals.set(attributeOf(tag, "name"), undefined);
  }
  return parts.flatMap(({ body, offset }) => {
    // A test that compares a value with constants, as `<when test="by == 'name'">` does, may be what makes it safe.
    const compared = new Set([...body.matchAll(/\b(\w{1,99}) ?== ?['"]\w/g)].map(([, name]) => name));
    return [...body.matchAll(PASTED)].flatMap(({ 1: name = "", 2: fields = "", index }) => {
      const path = locals.has(name) ? locals.get(name) : name + fields;
      return path && /^[\w.]+$/.test(path) && !compared.has(lastSegment(path)) ? { path, offset: offset + index } : [];
    });
  });
}

async function annotate(
  java: string,
  file: string,
  xml: string,
  mapper: Mapper,
): Promise<Omit<AnnotatedMapper, "sources">> {
  const root = await withSyntax("java", java, plainTree);
  const methods = root.ofType("interface_declaration")[0]?.get("body")?.ofType("method_declaration") ?? [];
  const statements = new Map(mapper.statements.filter(({ tag }) => tag !== "sql").map((each) => [each.id, each]));
  const lineOf = lineCounter(xml);
  const places = new Map<number, StatementPlace>();
  let text = java;
  for (const method of methods.toReversed()) {
    const statement = statements.get(method.get("name")?.text ?? "");
    const holes = statement && !method.get("body") ? holesOf(partsOf(statement, mapper)) : [];
    const [first] = holes;
    if (!statement || !first) continue;
    const last =
      holes.findLast(({ offset }) => offset >= first.offset && offset < statement.offset + statement.body.length) ??
      first;
    places.set(method.line, {
      id: statement.id,
      file,
      line_start: lineOf(first.offset),
      line_end: lineOf(last.offset),
    });
    const sql = [statement.tag, ...holes.map(({ path }) => `\${${path}}`)].join(" ");
    text = `${text.slice(0, method.start)}@Select("${sql}") ${text.slice(method.start)}`;
  }
  return { text, places };
}

/** By path, the interfaces whose XML has a `${name}`. */
export async function annotatedMappers(tree: Tree): Promise<Map<string, AnnotatedMapper>> {
  const mappers = new Map<string, AnnotatedMapper>();
  const paths = [...tree.files.values()].flatMap(({ path, size }) =>
    size <= MAX_BYTES && mayBeMapper(path) ? path : [],
  );
  const resolve = paths.length > 0 ? await javaResolver(tree) : undefined;
  for await (const [{ path: file }, xml] of tree.texts(paths)) {
    const mapper = xml.includes("${") ? readMapper(xml) : undefined;
    if (!mapper || !resolve) continue;
    for (const path of resolve(file, { specifier: mapper.namespace, names: [] })) {
      const known = mappers.get(path);
      const { text, places } = await annotate(known?.text ?? (await tree.text(path)) ?? "", file, xml, mapper);
      if (places.size > 0)
        mappers.set(path, {
          text,
          places: new Map([...places, ...(known?.places ?? [])]),
          sources: [...(known?.sources ?? []), file],
        });
    }
  }
  return mappers;
}
