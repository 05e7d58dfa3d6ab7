import { childrenOf, type Ir } from "../../../../analysis/ir.ts";
import { textOf } from "../../../../analysis/ir-search.ts";
import { oncePer } from "../../../../git/once-per.ts";

/** Only this much of an expression is compared and searched. */
const MAX_LENGTH = 600;
const MAX_NAME = 200;

/** The words of names or of a message, in lower case, each between spaces. */
export function wordsOf(text: string): string {
  const apart = text
    .slice(0, MAX_LENGTH)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-rt-z])/g, "$1 $2");
  return ` ${apart.replace(/[^A-Za-z\d]+/g, " ").trim()} `.toLowerCase();
}

/** Finds any of these words, or runs of words, in what `wordsOf` gives. A `_` stands for the space in a run. */
export const anyWord = (list: string): RegExp =>
  new RegExp(` (?:${list.trim().replace(/\s+/g, "|").replaceAll("_", " ")}) `);

export const isTemporary = (name: string): boolean => !/^[\p{L}_$#]/u.test(name);

/** `a.b.c` where the node is only a variable and its fields. */
export function pathOf(node: Ir): string | undefined {
  if (node.kind === "name") return node.name;
  if (node.kind !== "member" && node.kind !== "index") return undefined;
  const [object, key] = [pathOf(node.object), node.kind === "member" ? node.name : textOf(node.key)];
  return object && key !== undefined ? `${object}.${key}`.slice(0, MAX_NAME) : undefined;
}

/** Whether one path is the other, or a field of it. */
export const isWithin = (path: string, whole: string): boolean => path === whole || path.startsWith(`${whole}.`);

function speller(spellName: (name: string) => string): (node: Ir) => string {
  const all = (nodes: Ir[], between = ","): string => nodes.slice(0, MAX_LENGTH).map(spell).join(between);
  function spellWhole(node: Ir): string {
    switch (node.kind) {
      case "literal":
        return typeof node.value === "string" ? `"${node.value.slice(0, MAX_LENGTH)}"` : String(node.value);
      case "regex":
        return node.source;
      case "name":
        return isTemporary(node.name) ? "_" : spellName(node.name);
      case "import":
        return node.name ?? node.specifier;
      case "member":
        return `${spell(node.object)}.${node.name}`;
      case "index":
        return `${spell(node.object)}[${spell(node.key)}]`;
      case "text":
        return `(${all(node.parts, " + ")})`;
      case "operator":
        return node.operands.length > 1
          ? `(${all(node.operands, ` ${node.operator} `)})`
          : `${node.operator}(${all(node.operands)})`;
      case "call": {
        const keywords = (node.keywords ?? []).map(([key, value]) => `${key}=${spell(value)}`);
        const callee = node.callee.kind === "name" ? node.callee.name : spell(node.callee);
        return `${callee}(${[...node.args.map(spell), ...keywords].join(",")})`;
      }
      case "function":
        return node.body.kind === "return" ? spell(node.body) : "function";
      case "class":
        return "class";
      default:
        return `{${all(childrenOf(node))}}`;
    }
  }
  // The end of a long chain of calls is kept as well as its start, since that is what tells its links apart.
  const spell = oncePer((node: Ir): string => {
    const whole = spellWhole(node);
    return whole.length > MAX_LENGTH ? `${whole.slice(0, MAX_LENGTH / 2)}…${whole.slice(-MAX_LENGTH / 2)}` : whole;
  });
  return spell;
}

/** An expression in one spelling for every language, whatever its lines and layout. */
export const spelled = speller((name) => name);
/** The same without the names of variables, so that renaming one changes nothing. */
export const shapeOf = speller(() => "_");

/** The fixed text of an expression that builds a string, with `\0` for each value in it. */
export const templateOf = oncePer((node: Ir): string => {
  const parts = node.kind === "text" ? node.parts : isJoined(node) ? childrenOf(node) : undefined;
  return parts?.map((part) => templateOf(part)).join("") ?? textOf(node) ?? "\0";
});

export const isJoined = (node: Ir): boolean => node.kind === "operator" && ["+", "%"].includes(node.operator);
