import { wordsIn } from "../../../analysis/conditions.ts";
import type { PatternSyntax } from "../../../analysis/engine/model.ts";
import { asJavaScript } from "../../pattern-dialects.ts";

const FLAGS = { i: "I IGNORECASE", m: "M MULTILINE", s: "S DOTALL", x: "X VERBOSE" };

export const PYTHON_PATTERNS: PatternSyntax = {
  read(text, { name, node }) {
    if (!/^(re|regex)\.\w+$/.test(name) || node.kind !== "call") return undefined;
    const words = [...node.args.slice(1), ...(node.keywords ?? []).map(([, value]) => value)].flatMap(wordsIn);
    const flags = Object.entries(FLAGS).filter(([, names]) => names.split(" ").some((each) => words.includes(each)));
    return asJavaScript(text, flags.map(([flag]) => flag).join(""));
  },
  anchoring: ({ name }) => (name.endsWith(".fullmatch") ? "both" : name.endsWith(".match") ? "start" : "none"),
};
