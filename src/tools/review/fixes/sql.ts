import { listed } from "../../../contracts/common/wording.ts";
import type { PlainNode } from "../../../languages/syntax/plain-tree.ts";
import { BREAK, type BuiltText, builtText, expression, HOLE, written } from "./built-text.ts";
import { type Call, callAt, sinkAt, standsFor } from "./calls.ts";
import { type Edit, type Fixer, indentAt, inserting, replacing, type Site, shown } from "./fix.ts";
import { type Binding, bindingOf } from "./sql-drivers.ts";
import { mayHoldSql, type ValueSpan, valueSpans } from "./sql-values.ts";

const PLACEHOLDER = /\?|%s|\$\d/;
const NO_PARAMETERS = /^\s{0,200}(CREATE|ALTER|DROP|PRAGMA|SET|GRANT|SHOW|COPY|ATTACH)\b/i;
/** These take the names of columns. */
const TAKES_NAME = /^(add)?(order|group)(_?by)?(Raw|Clause)?$|^(asc|desc|literal_column)$/i;
const CALLBACK = /^(arrow_function|function_expression)$/;

interface Bound {
  name: string;
  code: string;
}

const statementOf = (call: Call): PlainNode | undefined =>
  call.args[Number(/Context$/.test(call.method) || /^(ctx|\w+\.Context\(\))$/.test(call.args[0]?.text ?? ""))];

function builtFor(call: Call): { node: PlainNode; built: BuiltText } | undefined {
  const statement = statementOf(call);
  const node = statement && standsFor(call, statement);
  const built = node && builtText(node);
  return node && built?.holes.length ? { node, built } : undefined;
}

function boundValues(
  { holes }: BuiltText,
  spans: ValueSpan[],
  { wantsText }: Binding,
  { language, text }: Site,
): Bound[] {
  const [left, names] = [[...holes], new Set<string>()];
  return spans.map(({ shape }) => {
    const own = left.splice(0, shape.split(HOLE).length - 1);
    const code = expression(shape, own, language);
    let name = own[0]?.code.match(/[a-z]\w*/gi)?.at(-1) ?? "value";
    // A builder's parameters share one set of names, and Python's keywords cannot be one.
    while (
      names.has(name) ||
      text.includes(` :${name}`) ||
      /^(from|in|is|as|class|global|pass|for|if|or|not|and)$/.test(name)
    )
      name += "_";
    names.add(name);
    return { name, code: wantsText && shape === HOLE ? `String(${code})` : code };
  });
}

function withMarks(sql: string, spans: ValueSpan[], mark: (at: number) => string): string {
  const marked = (now: string, { start, end }: ValueSpan, at: number): string =>
    now.slice(0, start) + mark(at) + BREAK.repeat(now.slice(start, end).split(BREAK).length - 1) + now.slice(end);
  return spans.reduceRight(marked, sql);
}

/** The edits that hand the values over, where the call's other arguments leave a plain way. */
function handOver(site: Site, call: Call, { into }: Binding, values: Bound[]): Edit[] | undefined {
  const { node, parent } = call.place;
  const statement = statementOf(call) as PlainNode;
  const rest = call.args.slice(call.args.indexOf(statement) + 1);
  const codes = values.map(({ code }) => code).join(", ");
  const after = (text: string): Edit[] => [inserting(statement.end, `, ${text}`)];
  const [next] = rest;
  if (into === "list") {
    const list = site.language === "python" ? `(${codes}${values.length === 1 ? "," : ""})` : `[${codes}]`;
    return !next || (rest.length === 1 && (CALLBACK.test(next.type) || /^(cb|callback|done)$/.test(next.text)))
      ? after(list)
      : undefined;
  }
  if (into === "arguments") {
    const others = /^query(ForObject)?$/.test(call.method) && site.language === "java" ? 1 : 0;
    return rest.length === others ? [inserting((rest[0] ?? statement).end, `, ${codes}`)] : undefined;
  }
  if (into === "replacements" && next?.type === "object" && !/replacements|bind|\.\.\./.test(next.text))
    return [inserting(next.start + 1, ` replacements: [${codes}],`)];
  if (into === "setParameter")
    return [inserting(node.end, values.map(({ name, code }) => `.setParameter("${name}", ${code})`).join(""))];
  if (into === "setObject") {
    const declaration = parent?.node.type === "variable_declarator" ? parent.parent?.node : undefined;
    const lead = `\n${indentAt(site.text, declaration?.start ?? 0)}${parent?.node.get("name")?.text}`;
    const lines = values.map(({ code }, at) => `${lead}.setObject(${at + 1}, ${code});`);
    return declaration?.type === "local_variable_declaration"
      ? [inserting(declaration.end, lines.join(""))]
      : undefined;
  }
  if (next) return undefined;
  if (into === "replacements") return after(`{ replacements: [${codes}] }`);
  if (into === "object")
    return after(`{ ${values.map(({ name, code }) => (name === code ? name : `${name}: ${code}`)).join(", ")} }`);
  if (into === "bindparams")
    return [inserting(node.end, `.bindparams(${values.map(({ name, code }) => `${name}=${code}`).join(", ")})`)];
  const runs = node.field === "object" && parent?.parent ? callAt(parent.parent) : undefined;
  return runs?.args.length === 0 && /^(all|get|run|iterate)$/.test(runs.method)
    ? [inserting(runs.place.node.end - 1, codes)]
    : undefined;
}

/** Go refuses an import that nothing uses. */
function withoutIdleImport({ text, language }: Site, node: PlainNode, edits: Edit[]): Edit[] | undefined {
  const rest = [text.slice(0, node.start), text.slice(node.end), ...edits.map((edit) => edit.text)];
  if (language !== "go" || !node.text.includes("fmt.") || rest.some((part) => /\bfmt\.[A-Z]\w{0,20}\(/.test(part)))
    return edits;
  const line = /^(?:import |[ \t]{1,8})"fmt"\r?\n/m.exec(text);
  return line ? [...edits, { start: line.index, end: line.index + line[0].length, text: "" }] : undefined;
}

function editsFor(
  site: Site,
  call: Call,
  { node, built }: { node: PlainNode; built: BuiltText },
  spans: ValueSpan[],
  binding: Binding,
): Edit[] | undefined {
  const values = boundValues(built, spans, binding, site);
  const rest = withMarks(built.shape, spans, () => "");
  const { mark, into } = binding;
  if (PLACEHOLDER.test(rest) || (mark === "%s" && rest.includes("%")) || NO_PARAMETERS.test(rest)) return undefined;
  // Java's drivers do not turn text into the number that a column wants.
  if (site.language === "java" && spans.some(({ isQuoted }) => !isQuoted)) return undefined;
  if (into === "tag") {
    const list = call.place.node.get("arguments") as PlainNode;
    const sql = withMarks(built.shape, spans, (at) => `\${${values[at]?.code}}`).replaceAll(BREAK, "");
    const isPlain = call.args.length === 1 && call.args[0] === node && !/`|\$\{/.test(rest);
    return isPlain
      ? [replacing(call.name, call.method.replace("Unsafe", "")), replacing(list, `\`${sql}\``)]
      : undefined;
  }
  const sql = withMarks(built.shape, spans, (at) =>
    mark === "$" ? `$${at + 1}` : mark === ":" ? `:${values[at]?.name}` : mark,
  );
  const given = handOver(site, call, binding, values);
  return given && withoutIdleImport(site, node, [replacing(node, written(sql, built, site.language)), ...given]);
}

export const fixSql: Fixer = async (site) => {
  const call = sinkAt(site, (each) => builtFor(each) !== undefined);
  if (!call) return undefined;
  const [text, method] = [builtFor(call), shown(call.method)];
  const names = listed([
    ...new Set(text?.built.holes.map(({ code }) => shown(code)) ?? [shown(statementOf(call)?.text ?? "")]),
  ]);
  const spans = text && valueSpans(text.built.shape);
  const isName =
    !spans && (TAKES_NAME.test(call.method) || /\b(BY|FROM|JOIN|INTO|UPDATE) \0/i.test(text?.built.shape ?? ""));
  if (isName)
    return {
      advice: `A column, a table or a direction cannot be bound. Check ${names} against a fixed list of them before ${method} is given it.`,
    };
  const binding =
    spans && !text.built.holes.some(({ code }) => mayHoldSql(code)) ? await bindingOf(site, call) : undefined;
  if (!text || !spans || !binding) return undefined;
  const mark = { "?": "?", "%s": "%s", $: "$1", ":": ":name" }[binding.mark];
  const advice =
    binding.into === "tag"
      ? `Use ${shown(call.method.replace("Unsafe", ""))} as a tag, which binds ${names}.`
      : `Write \`${mark}\` in the statement in place of ${names}, with no quotes, and have ${method} bind the value.`;
  return { advice, edits: editsFor(site, call, text, spans, binding) };
};
