import { choice, type Ir, literal, opaque, variable } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";

const STATE_HOOK = /^(React\.)?useState$/;

/**
 * In `const [text, setText] = useState(first)`, what the setter is given comes back in a later run of the component.
 * The pair becomes a read and a write of one key, by two calls that the model of React describes.
 */
export function asStatePair(declarator: PlainNode, value: Ir): Ir {
  const [target, hook] = [declarator.get("name"), declarator.get("value")?.get("function")];
  if (value.kind !== "call" || target?.type !== "array_pattern" || !STATE_HOOK.test(hook?.text ?? "")) return value;
  const { line, start, source } = declarator;
  // A lowering does not know its file's path, so the file's size and the place in it tell two states apart.
  const key = literal(`${source.length}-${start}/${target.children[0]?.text}`);
  const call = (name: string, ...args: Ir[]): Ir => ({ kind: "call", callee: variable(name), args, line, end: line });
  const body = call("%writeState", key, variable("%next"));
  const setter: Ir = { kind: "function", name: "", parameters: [{ name: "%next" }], body, line };
  return { kind: "list", items: [choice(opaque(), call("%readState", key), value.args[0] ?? opaque()), setter] };
}
