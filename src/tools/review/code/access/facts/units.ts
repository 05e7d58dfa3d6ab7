import { type ClassIr, childrenOf, dottedName, type FunctionIr, type Ir } from "../../../../../analysis/ir.ts";
import { lastName, nodesIn, stringsIn, textOf } from "../../../../../analysis/ir-search.ts";
import {
  asksPermission,
  isOwnerField,
  isPrivileged,
  namesAdmin,
  namesCaller,
  saying,
  soundsLikeCheck,
} from "../names.ts";
import { applied, appliedWithRoles, isRefusal, namesIn, receiverOf, usesDatabase } from "../nodes.ts";
import type { Doubt, Unit, Use } from "./facts.ts";
import { isClassName, subjectOf } from "./lookups.ts";
import { decoratedRoute, socketEvent } from "./route-forms.ts";
import { standsAlone, trace } from "./trace.ts";
import { isHandler, parameterValue } from "./values.ts";
import { vet } from "./vetting.ts";

/** A function or class where it is written, under the name that it is given there. */
export interface Written<Node = FunctionIr | ClassIr> {
  node: Node;
  name: string;
  owner?: ClassIr;
  /** The calls around it: `withAuth(async () => …)`. */
  wrappers: string[];
}

export const CHECK_LISTS = /^(permission_classes|decorators|method_decorators|permission_required|guards)$/;
const namesProof = saying(
  / (signature|hmac|api key|authorization|bearer|jwt|unsign|secret|token|password|authed|authenticated) /,
);

/** The functions and classes of a file. A callback is left out, as a part of the function around it. */
export function writtenIn(body: Ir[]): Written[] {
  const found: Written[] = [];
  function visit(node: Ir, place: Omit<Written, "node">, isInside: boolean): void {
    const { name, wrappers } = place;
    const plain = { name: "", wrappers: [] };
    if (node.kind === "assign") visit(node.value, { name: lastName(node.target), wrappers: [] }, isInside);
    else if (node.kind === "record")
      for (const { key, value } of node.entries) visit(value, { name: textOf(key) ?? "", wrappers: [] }, isInside);
    else if (node.kind === "class") {
      found.push({ node, name: node.name || name, wrappers });
      for (const member of node.members) visit(member.value, { name: member.name, owner: node, wrappers: [] }, false);
    } else if (node.kind === "function") {
      if (!isInside || standsAlone(node) || decoratedRoute(node))
        found.push({ ...place, node, name: name || node.name });
      visit(node.body, plain, true);
    } else if (node.kind === "call" && socketEvent(node)) {
      for (const listener of node.args) visit(listener, plain, false);
    } else if (node.kind === "call" && name) {
      visit(node.callee, plain, isInside);
      const around = [
        ...wrappers,
        lastName(node),
        ...node.args.flatMap((each) => (each.kind === "name" ? each.name : [])),
      ];
      for (const each of childrenOf(node).slice(1)) visit(each, { ...place, wrappers: around.slice(0, 20) }, isInside);
    } else for (const child of childrenOf(node)) visit(child, plain, isInside);
  }
  for (const node of body) visit(node, { name: "", wrappers: [] }, false);
  return found;
}

/** The calls that a body makes as statements, so that nothing receives their results. */
export function droppedIn(node: Ir): Ir[] {
  if (node.kind === "call") return [node];
  if (node.kind === "assign") return dottedName(node.target) === "_" && node.value.kind === "call" ? [node.value] : [];
  if (node.kind === "if") return [...node.arms.map(({ body }) => body), node.otherwise ?? []].flat().flatMap(droppedIn);
  if (node.kind === "loop" || node.kind === "try") return droppedIn(node.body);
  return node.kind === "sequence" ? node.body.flatMap(droppedIn) : [];
}

/** The operands whose truth decides a test. */
export function decidersOf(test: Ir): Ir[] {
  if (test.kind === "sequence") return test.body.slice(-1).flatMap(decidersOf);
  return test.kind === "operator" && /^(not|and|or)$/.test(test.operator) ? test.operands.flatMap(decidersOf) : [test];
}

/** The lowered code has no `await`, so it is looked for in the text, from the line before the call. */
function doubtsIn(fn: FunctionIr, tests: Ir[], lines: string[]): Doubt[] {
  const doubt = (node: Ir, isTested: boolean): Doubt[] => {
    const name = lastName(node);
    if (node.kind !== "call" || !(asksPermission(name) || soundsLikeCheck(name) || /password|^compare/i.test(name)))
      return [];
    // A password is compared with a dummy so that a wrong name takes as long as a wrong password.
    if (node.args.flatMap(namesIn).some((each) => /dummy|fake|placeholder|decoy/i.test(each))) return [];
    const before = lines[node.line - 2]?.trimEnd() ?? "";
    const text = [/(\(|await)$/.test(before.slice(-5)) ? before : "", ...lines.slice(node.line - 1, node.end)].join(
      " ",
    );
    return [{ callee: dottedName(node), line: node.line, isTested, isAwaited: /\b(await|yield)\b/.test(text) }];
  };
  return [
    ...droppedIn(fn.body).flatMap((node) => doubt(node, false)),
    ...tests.flatMap(decidersOf).flatMap((node) => doubt(node, true)),
  ];
}

const CREDENTIAL = /^(authorization|x-[\w-]{0,40}(key|token|signature)|user|user_?id|token)$/i;

function signsOf(nodes: Ir[]): Pick<Unit, "refuses" | "knowsCaller" | "knowsUser" | "callees"> {
  const databases = new Set(nodes.filter(usesDatabase).map(receiverOf));
  const names = new Set<string>();
  let readsUser = false;
  for (const node of nodes) {
    if ((node.kind !== "name" && node.kind !== "member") || databases.has(node)) continue;
    names.add(node.name);
    if (node.kind === "member" && /^(user|userid|user_id|islogged)$/i.test(node.name))
      readsUser ||= /^(req|request|ctx|c|self|g|state|context)$/.test(lastName(node.object));
  }
  const knowsUser = readsUser || [...names].some(namesCaller);
  const callees = nodes.flatMap((node) => (node.kind === "call" ? dottedName(node) : []));
  return {
    refuses: nodes.some(isRefusal),
    knowsUser,
    knowsCaller:
      knowsUser ||
      [...names].some(namesProof) ||
      nodes.some((node) => node.kind === "literal" && CREDENTIAL.test(textOf(node) ?? "")),
    callees: [...new Set(callees)],
  };
}

const PLAIN_VIEW =
  /^((Detail|Update|Delete)View|(ReadOnly)?ModelViewSet|(Retrieve|Update|Destroy){1,3}APIView|LoginRequiredMixin|IsAuthenticated)$/;

/** Django's generic views load a record by the id in the address, from all that `queryset` or `model` gives. */
function genericLookup({ members, line }: ClassIr, front: string[]): Use[] {
  const source = members.find(({ name }) => name === "queryset" || name === "model")?.value;
  const [model, , method = "all"] = dottedName(source).split(".");
  // The lowering adds a `get_object` of its own, as internal.
  const written = members.filter(({ value }) => value.kind !== "function" || !value.internal);
  const overrides = written.some(({ name }) =>
    /^(get_(queryset|object|permissions)|filter_\w{1,9}|dispatch|test_func|check_\w{1,20})$/.test(name),
  );
  const isPlain = front.length > 1 && front.every((name) => PLAIN_VIEW.test(name));
  if (!isClassName(model) || method !== "all" || overrides || !isPlain) return [];
  const changes = front.some((name) => /^ModelViewSet|Update|Delete|Destroy/.test(name));
  return [
    {
      callee: "",
      line,
      args: {},
      lookup: { subject: subjectOf(model), keys: ["request:pk"], scope: "none", changes, isNamed: false },
    },
  ];
}

function ofClass({ node, name }: Written<ClassIr>): Unit {
  const listed = node.members.filter((member) => CHECK_LISTS.test(member.name)).map(({ value }) => value);
  const isEmptied = listed.some((each) => each.kind === "list" && each.items.length === 0);
  const own = [...(node.decorators ?? []), ...node.bases, ...listed].flatMap(appliedWithRoles);
  const form = node.members.filter((member) => /^(serializer|form)_class$/.test(member.name));
  return {
    name,
    line: node.line,
    parameters: [],
    applied: [...own, ...(isEmptied ? ["AllowAny"] : []), ...form.map(({ value }) => lastName(value))],
    ...signsOf(nodesIn(node)),
    asksAdmin: false,
    onlyAnswers: false,
    isAsync: false,
    handled: [],
    uses: genericLookup(node, own),
    doubts: [],
  };
}

/** Django hands a view the parts of its address as parameters. */
const isView = ({ name, parameters }: FunctionIr, path: string): boolean =>
  path.endsWith(".py") &&
  parameters[0]?.name === "request" &&
  /views?(\/|\.py)/.test(path) &&
  !/^(_|get_|has_|check_)/.test(name);

function ofFunction({ node, name, owner, wrappers }: Written<FunctionIr>, path: string, lines: string[]): Unit {
  const isResource =
    path.endsWith(".py") &&
    /^(get|post|put|patch|delete)$/.test(name) &&
    owner?.bases.some((base) => /(Resource|View|Handler)$/.test(lastName(base)));
  const isRoute = decoratedRoute(node) !== undefined || isResource === true || isView(node, path);
  const found = trace(node, isRoute);
  vet(found);
  const nodes = nodesIn(node.body);
  const injected = isRoute
    ? node.parameters.flatMap(({ type, fallback, decorators = [] }) => [type, fallback, ...decorators])
    : [];
  const wanted = (field: string): boolean =>
    field === "id" || field === "Id" || isPrivileged(field) || isOwnerField(field);
  const throws = nodes.some(
    (each) =>
      (each.kind === "jump" && each.to === "throw") ||
      (each.kind === "call" && /abort|panic|redirect|throw|raise|assert|send|status/i.test(lastName(each))),
  );
  const signs = signsOf(nodes);
  const isGivenUser = isRoute && node.parameters.some((each) => namesCaller(each.name) || each.name === "user");
  const asked = [...found.tests, ...droppedIn(node.body).filter((each) => soundsLikeCheck(lastName(each)))];
  return {
    name,
    owner: owner?.name ?? (lastName(node.owner) || undefined),
    line: node.line,
    parameters: node.parameters.map((each) => each.name),
    applied: [...wrappers, ...[...(node.decorators ?? []), ...injected].flatMap(appliedWithRoles)],
    ...signs,
    knowsUser: signs.knowsUser || isGivenUser,
    knowsCaller: signs.knowsCaller || isGivenUser,
    asksAdmin: asked.some((test) => [...applied(test), ...stringsIn(test)].some(namesAdmin)),
    onlyAnswers:
      !throws && !signs.refuses && !isHandler(node) && nodes.some((each) => each.kind === "return" && each.value),
    isAsync: /\basync\b/.test(lines[node.line - 1] ?? ""),
    handled: [...found.handled, ...nodes.flatMap((each) => textOf(each) ?? [])].filter(wanted),
    shape: node.parameters
      .map((_, at) => parameterValue(node, at, isRoute))
      .find(({ sources }) => sources.includes("body:"))?.type,
    uses: [...found.uses.values()],
    doubts: doubtsIn(node, found.tests, lines),
  };
}

export function unitOf(written: Written, path: string, lines: string[]): Unit {
  const { node } = written;
  return node.kind === "class" ? ofClass({ ...written, node }) : ofFunction({ ...written, node }, path, lines);
}
