import { childrenOf, type FunctionIr, type Ir } from "../../../analysis/ir.ts";
import { oncePer } from "../../../git/once-per.ts";

type Served = "page" | "data" | undefined;

/** As text, or as the name of a constant. */
const PAGE = /^(text[/_]html|application[/_]xhtml|image[/_]svg)/i;
const DATA =
  /^(application\/|image\/|audio\/|video\/|text\/(plain|csv|css|json|javascript|event-stream)|attachment\b|APPLICATION_(JSON|OCTET|PDF|XML)|IMAGE_(PNG|JPEG|GIF)|TEXT_(PLAIN|EVENT)|JSON_UTF_8)/;

function wordsIn(node: Ir): string[] {
  if (node.kind === "literal") return [String(node.value)];
  return [...(node.kind === "name" || node.kind === "member" ? [node.name] : []), ...childrenOf(node).flatMap(wordsIn)];
}

/** What a browser makes of a response, going by the media types that this code names. */
export function servedBy(code: Ir[]): Served {
  const words = code.flatMap(wordsIn);
  if (words.some((word) => PAGE.test(word))) return "page";
  return words.some((word) => DATA.test(word)) ? "data" : undefined;
}

/** The media types that annotations give a route's response. */
export function produced(annotations: Ir[] = []): Ir[] {
  return annotations.flatMap((each) => {
    if (each.kind !== "call") return [];
    if (each.callee.kind === "name" && each.callee.name === "Produces") return each.args;
    return each.keywords?.flatMap(([key, value]) => (key === "produces" ? value : [])) ?? [];
  });
}

export const servedIn = oncePer((fn: FunctionIr): Served => servedBy([...produced(fn.decorators), fn.body]));
