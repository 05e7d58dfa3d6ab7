import { describe, expect, test } from "vitest";
import { childrenOf, type Ir } from "../../../src/analysis/ir.ts";
import { partOf } from "../../support/file-parts.ts";

function callsIn(body: Ir[], name: string) {
  const nodes = [...body];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes.flatMap((node) =>
    node.kind === "call" && node.callee.kind === "name" && node.callee.name === name ? node.line : [],
  );
}

const VALID: Record<string, string[]> = {
  py: [
    "type A[T: int = str, *Ts = *tuple[int], **P = [int]] = list[T]",
    "def f[\n  T = int,\n](x: T): pass",
    'x = t"a {b!r:>{w}}" f"{"a" + f\'{b["c"]}\'}"',
    "try: pass\nexcept A, B: pass",
    "lazy import json\nlazy from a import b",
    "def f():\n    x = (a +\n  b)\n    return x",
    "z = *[1], 2\ny = {**a for a in b}",
    String.raw`x = rb'\'' b"\N" r"\\"`,
  ],
  ts: [
    "for (using a of b) {} const using = 1; using.x();",
    "interface A<in T, out U> {}",
    "interface A {\n  <T>(a: T): void\n  <T>(a: T, b: T): void\n}",
    "interface A {\n  all: number\n  in_progress: number\n}",
    "function f(a: {\n  all: number\n  in_progress: number\n}) {}",
    'export type * from "a";\nexport type * as b from "b";',
    'export { a } from "a" with { type: "json" };',
    'import defer * as a from "a"; import.source("c");',
    "abstract class A { static accessor #y = 1; abstract accessor x: 1; static [k: number]: 1 }",
    'const a = await load<typeof import("a")>(); let b: import("a").B<string>[];',
    "const r = sql<{ a: 1 }>`select`;",
    'declare module "b" { global { var x: 1 } export default function (): void; }',
  ],
  tsx: ['const a = <a href="x?a=1&b=2&c">R&D</a>;'],
  js: [
    'import type { A } from "a"; import typeof B from "b";\nfunction f(a: ?string, b?: number = 1): Promise<void> {}',
    "type A = {| +a: string, ...B |};\nexport opaque type C: string = string;\nconst a = ((b: any): A), c = d as E;",
    "class A extends B<Props, State> { static +x: T; render(): Node { return <a/> } }",
    'component A(b: string) renders B { return <a/> }\nhook useA(a: 1) {}\nenum E of string { A = "a" }',
    'import a from "a" assert { type: "json" };\nexport v from "v";',
    'class A { accessor x = 1 }\nconst a = <a href="?a=1&b=2&c" />;',
  ],
  go: [
    'var a, b, c = new(42), new("a" + f(x)), new([]int)',
    "func g(new func(a, b int)) { new(1, 2); for i := range 10 { _ = i } }",
    "type A[T any] = B[T]\nfunc (a *C) M[U any](u U) {}",
    "const ( a = iota; b )",
  ],
  java: [
    "import module java.base;\nvoid main() {}",
    "class A extends B { A(int x) { check(x); super(x); } }",
    "class A { void f(String @Nullable ... a) {} }",
    "class A { void f(Object o) { if (o instanceof a.B.C(int a, D.E(var b))) {} } }",
    "class A { void f(Object o) { switch (o) { case B _, C _ -> {} case final D d when d.ok() -> {} } } }",
    String.raw`class A { int \u0061 = 1; }`,
  ],
};
const LAST_LINE: Record<string, string> = { go: "func z() { last() }", java: "class Z { void z() { last(); } }" };

test.each(Object.entries(VALID).flatMap(([extension, forms]) => forms.map((form) => [extension, form] as const)))(
  "valid syntax parses, and moves no line: .%s %j",
  async (extension, form) => {
    const text = `${extension === "go" ? "package a\n" : ""}${form}\n${LAST_LINE[extension] ?? "last()"}\n`;
    const { unparsed, template, body } = await partOf("program", `a.${extension}`, text);
    expect({ unparsed, template }).toEqual({ unparsed: [], template: false });
    expect(callsIn(body, "last")).toEqual([text.split("\n").length - 1]);
  },
);

test("a Go file may end in a type with no line break", async () => {
  expect((await partOf("program", "a.go", "package a\ntype A struct {\n\tb int\n}")).unparsed).toEqual([]);
});

test.each([
  ["a.py", "def f[T = int](:\n  pass\n"],
  ["a.py", "x = (1,\n"],
  ["a.ts", 'export type * from "a";\nconst = ;\n'],
  ["a.js", "function f(a: string {}\n"],
  ["a.tsx", "const a = <p style={{ b }}>${c}</p>; const = ;\n"],
  ["a.go", "package a\nvar a = new(1 +)\n"],
  ["A.java", "class A { A() { a(); super(; } }\n"],
])("a real mistake is neither mended nor taken for a template: %s %j", async (path, text) => {
  expect(await partOf("program", path, text)).toMatchObject({ unparsed: [expect.anything()], template: false });
});

test.each([
  ["a.py", "{% if docs %}\nimport a\n{% endif %}\nclass {{ cookiecutter.name }}: pass\n"],
  ["a.ts", "export class <%= name %>Service {}\n"],
  ["a.js", "---\nlayout: none\n---\nconst a = {{ site.data | jsonify }};\n"],
  ["a.go", "package {{ .Name }}\n"],
  ["A.java", "package ${groupId};\nclass A {}\n"],
  ["de.ts", '<?xml version="1.0"?>\n<TS version="2.1"></TS>\n'],
  ["clip.ts", "G@\x11\x10\0B\n"],
])("a template or another format is known as one: %s", async (path, text) => {
  expect(await partOf("program", path, text)).toMatchObject({ unparsed: [], template: true });
});

describe("a long table of constants", () => {
  const rows = (row: string) => row.repeat(40_000);

  test.each([
    ["a.js", `t = [${rows("255,\n")} inside(), ${rows("-1.5e-3,")}];`],
    ["a.ts", `t = [${rows('{ a: "b", c: [1, null] },\n')} inside()];`],
    ["a.py", `t = [${rows("1,  # it's (one\n")} inside()]`],
    ["a.js", `t = [${rows("1, // one]\r\n")} inside()];`],
    ["a.py", `t = {${rows("'a': (1, None),\n")} 'b': inside()}`],
  ])("costs few nodes, and hides no code in or after it: %s", async (path, table) => {
    const { body, unparsed } = await partOf("program", path, `${table}\nlast()\n`);
    expect(unparsed).toEqual([]);
    expect([callsIn(body, "inside"), callsIn(body, "last")]).toEqual([[40_001], [40_002]]);
    expect(JSON.stringify(body).length).toBeLessThan(20_000);
  });

  test("hides no code between strings in triple quotes", async () => {
    const text = `t = [${rows("1, ")} """a" """, inside(), """ "b""", ${rows("1, ")}]\n`;
    expect(callsIn((await partOf("program", "a.py", text)).body, "inside")).toEqual([1]);
  });

  test("is not cut where code only looks like one", async () => {
    const text = `t = [/"/, ${'",", inside(), '.repeat(1000)}]; // ${"x".repeat(140_000)}\n`;
    expect(callsIn((await partOf("program", "a.js", text)).body, "inside")).toHaveLength(1000);
  });
});
