import { chainOperands, type PlainNode } from "../../../languages/syntax/plain-tree.ts";
import { callAt } from "./calls.ts";

/** Stands for a part that is not constant. */
export const HOLE = "\0";
/** Stands where the source goes on in another line. */
export const BREAK = "\u0001";

export interface Hole {
  code: string;
  /** It was joined to text by `+`, so in Python and Go it is text itself. */
  isAdded: boolean;
}

/** Text that code puts together, by interpolation, formatting or `+`. */
export interface BuiltText {
  shape: string;
  holes: Hole[];
  /** What stands in the source at each BREAK. */
  breaks: string[];
}

const STRING = /^(string|template_string|(interpreted_|raw_)?string_literal)$/;
const PLAIN_FORMAT = /%[sdv]|\{\}/g;

/** Nothing for bytes, a raw string or an escape, whose meaning another literal might not keep. */
function ofLiteral(node: PlainNode): BuiltText | undefined {
  const [opening = "", prefix = "", quote = ""] = /^([fF]?)("""|'''|["'`])/.exec(node.text) ?? [];
  const slots = node.ofType("interpolation", "template_substitution");
  if (!quote || slots.some(({ children }) => children.length !== 1) || slots.some(({ text }) => text.endsWith("=}")))
    return undefined;
  const bounds = [
    node.start + opening.length,
    ...slots.flatMap(({ start, end }) => [start, end]),
    node.end - quote.length,
  ];
  const parts = Array.from({ length: slots.length + 1 }, (_, at) =>
    node.source.slice(bounds[2 * at], bounds[2 * at + 1]),
  );
  const text = parts.join(HOLE).replace(/\\(["'])/g, "$1");
  if (text.includes("\\") || (prefix && /[{}]/.test(text)) || (node.type === "string_literal" && quote !== '"'))
    return undefined;
  return {
    shape: text,
    holes: slots.map(({ children }) => ({ code: children[0]?.text ?? "", isAdded: false })),
    breaks: [],
  };
}

function formatted(template: PlainNode | undefined, values: PlainNode[], opening: "%" | "{"): BuiltText | undefined {
  const text = template && builtText(template);
  if (!text || text.holes.length > 0 || values.some(({ type }) => /keyword|splat|variadic/.test(type)))
    return undefined;
  const shape = text.shape
    .split(opening === "%" ? "%%" : "{{")
    .map((part) => part.replace(PLAIN_FORMAT, (mark) => (mark.startsWith(opening) ? HOLE : mark)));
  if (shape.some((part) => part.includes(opening)) || shape.join("").split(HOLE).length !== values.length + 1)
    return undefined;
  return { ...text, shape: shape.join(opening), holes: values.map(({ text: code }) => ({ code, isAdded: false })) };
}

function joined(operands: PlainNode[]): BuiltText | undefined {
  const whole: BuiltText = { shape: "", holes: [], breaks: [] };
  for (const [at, operand] of operands.entries()) {
    const isText = STRING.test(operand.type) || operand.type === "concatenated_string";
    // `1 + 2 + "a"` adds before it joins.
    if (at === 0 && !isText) return undefined;
    const part = isText
      ? builtText(operand)
      : { shape: HOLE, holes: [{ code: operand.text, isAdded: true }], breaks: [] };
    if (!part) return undefined;
    const gap = at > 0 ? operand.source.slice(operands[at - 1]?.end, operand.start) : "";
    if (gap.includes("\n")) whole.breaks.push(gap);
    whole.shape += (gap.includes("\n") ? BREAK : "") + part.shape;
    whole.holes.push(...part.holes);
    whole.breaks.push(...part.breaks);
  }
  return whole;
}

/** Past this, an expression is generated, or too long to rewrite. */
const MAX_LENGTH = 4000;

export function builtText(node: PlainNode): BuiltText | undefined {
  if (node.end - node.start > MAX_LENGTH || node.text.includes(HOLE) || node.text.includes(BREAK)) return undefined;
  if (STRING.test(node.type)) return ofLiteral(node);
  if (node.type === "parenthesized_expression") return node.children[0] && builtText(node.children[0]);
  if (node.type === "concatenated_string") return joined(node.children);
  if (node.type.startsWith("binary_") && node.tokens === "+")
    return joined(chainOperands(node).flatMap((each) => each ?? []));
  const right = node.get("right");
  if (node.type === "binary_operator" && node.tokens === "%" && right)
    return formatted(
      node.get("left"),
      /^(tuple|parenthesized_expression)$/.test(right.type) ? right.children : [right],
      "%",
    );
  const call = callAt({ node });
  if (call?.callee === "fmt.Sprintf" || call?.callee === "String.format")
    return formatted(call.args[0], call.args.slice(1), "%");
  return node.type === "call" && call?.method === "format"
    ? formatted(node.get("function")?.get("object"), call.args, "{")
    : undefined;
}

/** Constant text as a literal of the language. */
function literal(text: string, language: string): string {
  if (!text.includes("\n")) return JSON.stringify(text).replaceAll("\\t", "\t");
  if (language === "python" && !text.includes('"""') && !text.endsWith('"')) return `"""${text}"""`;
  return language !== "python" && language !== "java" && !/`|\$\{/.test(text) ? `\`${text}\`` : JSON.stringify(text);
}

/** A shape without holes as source, in as many lines as it had. */
export function written(shape: string, { breaks }: BuiltText, language: string): string {
  const code = shape.split(BREAK).map((part, at) => (breaks[at - 1] ?? "") + literal(part, language));
  return language === "python" && breaks.length > 0 ? `(${code.join("")})` : code.join("");
}

/** An expression for a shape and its holes. A hole that is all of it stays what it is. */
export function expression(shape: string, holes: Hole[], language: string): string {
  const parts = shape.split(HOLE);
  const asText = ({ code, isAdded }: Hole): string => {
    if (isAdded && language !== "javascript") return code;
    return language === "python"
      ? `str(${code})`
      : language === "go"
        ? `fmt.Sprint(${code})`
        : /^[\w$.]+$/.test(code)
          ? code
          : `(${code})`;
  };
  if (shape === HOLE) return holes[0]?.code ?? "";
  return parts
    .flatMap((part, at) => [at > 0 ? asText(holes[at - 1] as Hole) : [], part ? literal(part, language) : []].flat())
    .join(" + ");
}
