import type { PlainNode } from "../../../languages/syntax/plain-tree.ts";
import { type Fixer, inserting, lineStart, nextLine, shown } from "./fix.ts";

const ROUTE = /^@[\w.]{1,200}\.(route|api_route|get|post|put|patch|delete|websocket)\(/;
const CHECK = /^@[\w.]{0,200}?(login|auth|permission|role|admin|require|jwt)/i;

const nameOf = ({ text }: PlainNode): string => shown(text.split("(", 1)[0] ?? "");

/** Moves the checks that stand above a route's decorators to just below them, in their order. */
export const fixDecorators: Fixer = ({ places, text }) => {
  const place = places.find(({ node }) => node.type === "decorator");
  const decorators = place?.parent?.node.ofType("decorator") ?? [];
  const last = decorators.findLastIndex((each) => ROUTE.test(each.text));
  const route = decorators[last];
  const checks = decorators
    .slice(0, Math.max(last, 0))
    .filter((each) => !ROUTE.test(each.text) && (each === place?.node || CHECK.test(each.text)));
  if (!place || !route || !checks.includes(place.node)) return undefined;
  const rows = checks.map(({ start, end }) => ({
    start: lineStart(text, start),
    end: nextLine(text, end - 1),
    text: "",
  }));
  return {
    advice: `Move ${nameOf(place.node)} below ${nameOf(route)}.`,
    edits: [
      ...rows,
      inserting(nextLine(text, route.end - 1), rows.map(({ start, end }) => text.slice(start, end)).join("")),
    ],
  };
};
