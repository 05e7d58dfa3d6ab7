/** One statement of a MyBatis XML mapper. */
export interface MappedStatement {
  id: string;
  tag: string;
  /** What stands between its tags, and where that begins in the file. Comments are blanked. */
  body: string;
  offset: number;
}

export interface Mapper {
  /** The interface whose methods run the statements. */
  namespace: string;
  statements: MappedStatement[];
}

const TAG = /<(\/?)(select|insert|update|delete|sql)\b([^<>]{0,2000})>/g;

export const attributeOf = (attributes: string, name: string): string | undefined =>
  new RegExp(`\\b${name}\\s{0,9}=\\s{0,9}["']([^"']{0,500})["']`).exec(attributes)?.[1];

function withoutComments(text: string): string {
  const [first = "", ...rest] = text.split("<!--");
  const blanked = rest.map((part) => {
    const end = part.includes("-->") ? part.indexOf("-->") + 3 : part.length;
    return `    ${part.slice(0, end).replace(/[^\n]/g, " ")}${part.slice(end)}`;
  });
  return first + blanked.join("");
}

export function readMapper(xml: string): Mapper | undefined {
  if (!xml.includes("<mapper")) return undefined;
  const text = withoutComments(xml);
  const namespace = attributeOf(/<mapper\s[^<>]{0,2000}>/.exec(text)?.[0] ?? "", "namespace");
  const statements: MappedStatement[] = [];
  let open: Omit<MappedStatement, "body"> | undefined;
  for (const { 0: whole, 1: closes, 2: tag = "", 3: attributes = "", index } of text.matchAll(TAG)) {
    if (!closes) open = { id: attributeOf(attributes, "id") ?? "", tag, offset: index + whole.length };
    else if (open?.tag === tag) statements.push({ ...open, body: text.slice(open.offset, index) });
  }
  return namespace ? { namespace, statements } : undefined;
}
