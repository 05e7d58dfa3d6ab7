// Makes one function of a component's script and markup, which takes the props and is the file's default export.

import {
  block,
  childrenOf,
  dottedName,
  type Entry,
  either,
  type Ir,
  lastSegment,
  member,
  opaque,
  type Program,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import { nodesIn } from "../../../analysis/ir-search.ts";
import { callTo } from "../syntax/calls.ts";
import { readState, writeState } from "../syntax/component-state.ts";
import { declare } from "../syntax/lower-expressions.ts";
import { statementsOf } from "../syntax/module-wrappers.ts";

const PROPS = variable("%props");
const SELF = /^(this|self|vm|that|_this)$/;
const GIVES_PROPS = /^(defineProps|\$props)$/;
const GIVES_ARGUMENT = /^(ref|shallowRef|reactive|toRefs|unref|withDefaults|\$state(\.raw)?|\$derived|\$bindable)$/;
const CALLS_ARGUMENT = /^(computed|\$derived\.by)$/;
const GROWS = /^(push|unshift|splice|set)$/;

/** A copy of `nodes` in which `change` has seen each node, the inner ones first. */
function rewritten(nodes: Ir[], change: (node: Ir) => Ir | undefined): Ir[] {
  return JSON.parse(JSON.stringify(nodes), (_, value) => (value?.kind ? (change(value) ?? value) : value));
}

const declared = (node: Ir): string => (node.kind === "assign" && node.declares ? dottedName(node.target) : "");
const keyOf = ({ key }: Entry): string => (key?.kind === "literal" ? String(key.value) : "");
const entriesOf = (node: Ir | undefined): Entry[] => (node?.kind === "record" ? node.entries.filter(keyOf) : []);
const entryIn = (node: Ir | undefined, key: string): Ir | undefined =>
  entriesOf(node).find((entry) => keyOf(entry) === key)?.value;

function rootOf(place: Ir): string {
  if (place.kind === "member" || place.kind === "index") return rootOf(place.object);
  return place.kind === "name" ? place.name : "";
}

/** Reactive wrappers become the values that they hold. */
function withoutWrappers(nodes: Ir[], script: Ir[]): Ir[] {
  const isRef = (node: Ir): boolean =>
    node.kind === "assign" && node.value.kind === "call" && /^(ref|shallowRef|computed)$/.test(dottedName(node.value));
  const refs = new Set(
    script
      .flatMap((node) => nodesIn(node))
      .filter(isRef)
      .map(declared),
  );
  return rewritten(nodes, (node) => {
    if (node.kind === "member" && node.name === "value" && node.object.kind === "name" && refs.has(node.object.name))
      return node.object;
    if (node.kind !== "call") return undefined;
    const [name, [first = opaque()]] = [dottedName(node.callee), node.args];
    if (GIVES_PROPS.test(name)) return PROPS;
    if (CALLS_ARGUMENT.test(name)) return callTo(entryIn(first, "get") ?? first, [], node.line);
    return GIVES_ARGUMENT.test(name) ? first : undefined;
  });
}

/** Vue's options: each prop, datum, method and computed value becomes a variable called `this.NAME`. */
function optionMembers(options: Ir, line: number): { members: Ir[]; computed: Set<string> } {
  const [props, data] = [entryIn(options, "props"), entryIn(options, "data")];
  const names = props?.kind === "list" ? props.items.map((key) => keyOf({ key, value: key, line })) : [];
  const returned =
    data?.kind === "function" ? statementsOf(data.body).find(({ kind }) => kind === "return") : undefined;
  const computed = entriesOf(entryIn(options, "computed"));
  const entries = [
    ...entriesOf(entryIn(options, "methods")),
    ...computed.map((entry) => ({ ...entry, value: entryIn(entry.value, "get") ?? entry.value })),
    ...entriesOf(returned?.kind === "return" ? returned.value : data),
  ];
  const members = [
    ...[...names, ...entriesOf(props).map(keyOf)].map((name) =>
      declare(`this.${name}`, member(PROPS, name, line), line),
    ),
    ...entries.map((entry) => declare(`this.${keyOf(entry)}`, entry.value, entry.line)),
  ];
  return { members, computed: new Set(computed.map((entry) => `this.${keyOf(entry)}`)) };
}

function vueBody(script: Ir[], markup: Ir[]): Ir[] {
  const exported = script.find((node) => declared(node) === "default");
  const given = exported?.kind === "assign" ? exported.value : opaque();
  const options = given.kind === "call" ? (given.args[0] ?? given) : given;
  const line = exported?.kind === "assign" ? exported.line : 1;
  const { members, computed } = optionMembers(options, line);
  const known = new Set(members.map(declared));
  const read = (name: string, at: number): Ir => (computed.has(name) ? callTo(variable(name), [], at) : variable(name));
  const others = entriesOf(options).filter((entry) => !/^(props|methods|computed|setup)$/.test(keyOf(entry)));
  const setup = entryIn(options, "setup");
  const own = [...script.filter((node) => node !== exported || options.kind !== "record"), ...members];
  const body = rewritten([...own, { kind: "record", entries: others }], (node) =>
    node.kind === "member" && SELF.test(dottedName(node.object)) && known.has(`this.${node.name}`)
      ? read(`this.${node.name}`, node.line)
      : undefined,
  );

  // The markup sees the members, the props and what `setup` returns, all by their bare names.
  const inSight = new Set([...script, ...markup.flatMap((node) => nodesIn(node))].map(declared));
  const free = markup.flatMap((node) => nodesIn(node)).flatMap((node) => (node.kind === "name" ? node.name : []));
  const bare = [...new Set(free)].flatMap((name) => {
    if (known.has(`this.${name}`)) return declare(name, read(`this.${name}`, line), line);
    if (inSight.has(name) || !/^[a-z]/.test(name)) return [];
    const prop = member(PROPS, name, line);
    return declare(name, setup ? either(member(variable("%setup"), name, line), prop) : prop, line);
  });
  const state = setup ? [declare("%setup", callTo(setup, [PROPS], line), line)] : [];
  return [...body, ...state, block([...bare, ...markup])];
}

/** Svelte's `export let` declares a prop. */
function svelteBody(script: Ir[], markup: Ir[], exported: string[]): Ir[] {
  const body = script.map((node) =>
    node.kind === "assign" && exported.includes(declared(node)) && node.value.kind !== "function"
      ? { ...node, value: either(member(PROPS, declared(node), node.line), node.value) }
      : node,
  );
  return [...body, block(markup)];
}

function changedVariable(node: Ir): string {
  if (node.kind === "assign") return node.declares ? "" : rootOf(node.target);
  const isGrowth = node.kind === "call" && node.callee.kind === "member" && GROWS.test(lastSegment(dottedName(node)));
  return isGrowth ? rootOf(node.callee) : "";
}

/** What any function puts in one of the component's variables is there when it is next drawn. */
function withState(body: Ir[], id: string): Ir[] {
  const setups = body.flatMap((node) =>
    node.kind === "assign" && declared(node) === "%setup" && node.value.kind === "call"
      ? childrenOf(node.value.callee)
      : [],
  );
  const changed = new Set(body.flatMap((node) => nodesIn(node)).map(changedVariable));
  const first = [...body, ...setups.flatMap(statementsOf)].filter(
    (node) => declared(node) && changed.has(declared(node)),
  );
  const lines = new Map(first.map((node) => [declared(node), node.kind === "assign" && node.line]));
  return rewritten(body, (node) => {
    const name = declared(node) || changedVariable(node);
    if (!lines.has(name) || (node.kind !== "assign" && node.kind !== "call")) return undefined;
    const key = `${id}/${lastSegment(name)}`;
    if (node.kind !== "assign" || !node.declares) return sequence([node, writeState(key, variable(name), node.line)]);
    return lines.get(name) === node.line
      ? { ...node, value: either(readState(key, node.line), node.value) }
      : undefined;
  });
}

/** `id` tells the component's state from that of others. */
export function componentProgram(kind: "vue" | "svelte", script: Program, markup: Program, id: string): Program {
  const [statements, drawn] = [script, markup].map(({ body }) =>
    withoutWrappers(body, script.body).flatMap(statementsOf),
  ) as [Ir[], Ir[]];
  const whole = kind === "vue" ? vueBody(statements, drawn) : svelteBody(statements, drawn, script.exported ?? []);
  const isImport = (node: Ir): boolean => node.kind === "assign" && node.value.kind === "import";
  const body = sequence(
    withState(
      whole.filter((node) => !isImport(node)),
      id,
    ),
  );
  const component: Ir = { kind: "function", name: "component", parameters: [{ name: "%props" }], body, line: 1 };
  return {
    body: [...whole.filter(isImport), declare("default", component, 1)],
    exported: ["default"],
    reassigned: [...new Set([...script.reassigned, ...markup.reassigned])],
  };
}
