import { describe, expect, it } from "vitest";
import { editsBetween } from "../../../../../src/tools/testing/selection/edits.ts";

const PYTHON = `LIMIT = 3

@cached
def total(items, scale=1):
    """Adds up."""
    if not items:
        return LIMIT
    result = 0
    for item in items:
        result += item  # each one
    return result

class Cart:
    size = 1

    def parts(self):
        def inner():
            return 1
        yield inner
        class Local:
            if FLAG:
                depth = 1
        match self.size:
            case 0:
                log(0)
`;
const SCRIPT = `const limit = 3;
export function total(items) {
  return items.map((item) =>
    item + 1);
}
export class Cart extends Base {
  size = 1;
  parts() { return 1; }
}
`;
const at = (functionLine: number, from: number, to: number) => ({ functionLine, lines: { from, to } });
const MODULE_LEVEL = undefined;

describe("comparing two versions of a file", () => {
  it.each([
    ["a comment", "# each one", "# all", []],
    ["blank lines", "    result = 0\n", "\n    result = 0\n\n", []],
    ["a statement in a branch", "return LIMIT", "return 0", [at(3, 7, 7)]],
    ["a condition", "not items", "items", [at(3, 6, 11)]],
    ["a statement after a branch", "result = 0", "result = 1", [at(3, 8, 11)]],
    ["a statement added to a loop", "# each one", "\n        log(item)", [at(3, 10, 10)]],
    ["a statement moved into a loop", "    return result", "        return result", [at(3, 10, 10), at(3, 11, 11)]],
    ["a new local name", "result += item", "step = item", [at(3, 10, 10)]],
    ["a local name that hides a global", "result += item", "LIMIT = item", [{ functionLine: 3 }, at(3, 10, 10)]],
    ["an inner function", "return 1", "return 2", [at(17, 18, 18)]],
    ["a branch in a local class", "depth = 1", "depth = 2", [at(16, 20, 25)]],
    ["a case", "log(0)", "log(1)", [at(16, 25, 25)]],
    ["a constant", "LIMIT = 3", "LIMIT = 4", MODULE_LEVEL],
    ["a decorator", "@cached\n", "", MODULE_LEVEL],
    ["a default", "scale=1", "scale=2", MODULE_LEVEL],
    ["a docstring", "Adds up", "Sums", MODULE_LEVEL],
    ["a class attribute", "size = 1", "size = 2", MODULE_LEVEL],
    ["a new override", "    size = 1\n", "    size = 1\n    def __len__(self):\n        return 0\n", MODULE_LEVEL],
    ["a generator that stops being one", "yield inner", "return inner", MODULE_LEVEL],
    ["a syntax error", "return result", "return (result", MODULE_LEVEL],
  ])("places %s in Python", async (_, from, to, expected) => {
    expect(await editsBetween("a.py", PYTHON, PYTHON.replace(from, to))).toEqual(expected);
  });

  it.each([
    ["a comment", "const limit", "// The most.\nconst limit", []],
    ["a method", "return 1", "return 2", [at(8, 8, 8)]],
    ["an arrow function", "item + 1", "item + 2", [at(3, 4, 4)]],
    ["a constant", "limit = 3", "limit = 4", MODULE_LEVEL],
    ["a field", "size = 1", "size = 2", MODULE_LEVEL],
    ["a new override", "size = 1;", "size = 1;\n  toString() { return 1; }", MODULE_LEVEL],
    ["a compiler's pragma", "const limit", "/** @jsxImportSource preact */\nconst limit", MODULE_LEVEL],
  ])("places %s in TypeScript", async (_, from, to, expected) => {
    expect(await editsBetween("a.ts", SCRIPT, SCRIPT.replace(from, to))).toEqual(expected);
  });
});
