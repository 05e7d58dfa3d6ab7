import {
  assign,
  either,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import type { Lower } from "./state.ts";

/** A channel in a field or a package's variable joins functions that never call each other. It goes by its name. */
function sharedName(channel: PlainNode | undefined, { state }: Lower): string | undefined {
  if (channel?.type === "selector_expression") return channel.get("field")?.text;
  return channel?.type === "identifier" && !state.locals?.types.has(channel.text) ? channel.text : undefined;
}

/** `chan` is a keyword, so no source can spell these calls. The standard library's rules say what they do. */
const channelCall = (action: string, args: Ir[], line: number): Ir => ({
  kind: "call",
  callee: member(variable("chan"), action, line),
  args,
  line,
  end: line,
});

export function lowerSend(node: PlainNode, lower: Lower): Ir {
  const [channel, sent, { line }] = [node.get("channel"), variable(lower.temporary()), node];
  const name = sharedName(channel, lower);
  return sequence([
    assign(sent, lower(node.get("value")), line, "block"),
    // It is the key as well, since a range over a channel gives its values where one over a map gives keys.
    name
      ? channelCall("send", [literal(name), sent], line)
      : assign(
          { kind: "index", object: lower(channel), key: operator("slice", sent, opaque(), opaque()), line },
          sent,
          line,
        ),
  ]);
}

/** `value`, or what other functions send if `channel` is one that they share. */
export function orSent(value: Ir, channel: PlainNode | undefined, lower: Lower): Ir {
  const name = sharedName(channel, lower);
  if (!name || !channel) return value;
  // An event holds a list of values, of which a send gives the first.
  return either(value, member(channelCall("receive", [literal(name)], channel.line), "0", channel.line));
}
