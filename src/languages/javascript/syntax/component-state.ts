import { choice, type Ir, literal, opaque, variable } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { callTo } from "./calls.ts";

const STATE_HOOK = /^(React\.)?useState$/;

export const readState = (key: string, line: number): Ir => callTo(variable("%readState"), [literal(key)], line);
export const writeState = (key: string, value: Ir, line: number): Ir =>
  callTo(variable("%writeState"), [literal(key), value], line);

/**
 * In `const [text, setText] = useState(first)`, what the setter is given comes back in a later run of the component.
 * The pair becomes a read and a write of one key, by two calls that the model of React describes.
 */
export function asStatePair(declarator: PlainNode, value: Ir): Ir {
  const [target, hook] = [declarator.get("name"), declarator.get("value")?.get("function")];
  if (value.kind !== "call" || target?.type !== "array_pattern" || !STATE_HOOK.test(hook?.text ?? "")) return value;
  const { line, start, source } = declarator;
  // A lowering does not know its file's path, so the file's size and the place in it tell two states apart.
  const key = `${source.length}-${start}/${target.children[0]?.text}`;
  const body = writeState(key, variable("%next"), line);
  const setter: Ir = { kind: "function", name: "", parameters: [{ name: "%next" }], body, line };
  return { kind: "list", items: [choice(opaque(), readState(key, line), value.args[0] ?? opaque()), setter] };
}
