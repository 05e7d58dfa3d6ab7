import { type Call, type ClassIr, dottedName, type FunctionIr, type Ir } from "../../../../analysis/ir.ts";
import { callsIn, lastName, nodesIn, stringsIn } from "../../../../analysis/ir-search.ts";
import { decoratedRoute } from "./facts/route-forms.ts";
import { standsAlone } from "./facts/trace.ts";
import { decidersOf, droppedIn, type Written } from "./facts/units.ts";
import type { Fault } from "./faults.ts";
import { soundsLikeCheck } from "./names.ts";
import { applied, chainOf, isRefusal, leaves, receiverOf, statementsOf } from "./nodes.ts";

const idle = (line: number, identity: string, explanation: string, fix: string): Fault => ({
  rule: "auth-check-ineffective",
  line,
  identity,
  severity: "high",
  explanation,
  fix,
});

/** Python applies decorators from the bottom up, so the router keeps the function as it was below its own. */
function aboveRoute({ name, decorators = [] }: FunctionIr, lines: string[]): Fault[] {
  const at = decorators.findIndex((each) => decoratedRoute({ decorators: [each] })?.router);
  const route = decorators[at];
  const below = decorators.slice(at + 1).map(lastName);
  const check = decorators
    .slice(0, Math.max(at, 0))
    .map(lastName)
    .find((each) => soundsLikeCheck(each) && !below.includes(each));
  if (!check || route?.kind !== "call") return [];
  const first = Math.max(route.line - 12, 0);
  const row = lines.slice(first, route.line).findLastIndex((line) => line.includes("@") && line.includes(check));
  const explanation = `@${check} stands above @${dottedName(route)}, which has by then registered ${name} without it. The check never runs.`;
  return [
    idle(
      row < 0 ? route.line : first + row + 1,
      `order ${name}`,
      explanation,
      `Move @${check} below @${dottedName(route)}.`,
    ),
  ];
}

const DJANGO_VIEW = /^(Template|List|Detail|Create|Update|Delete|Form|Redirect)?View$/;
const DJANGO_MIXIN = /^(LoginRequired|PermissionRequired|UserPassesTest)Mixin$/;

function inClass({ name, line, bases, members }: ClassIr): Fault[] {
  const names = bases.map(lastName);
  const at = names.findIndex((each) => DJANGO_VIEW.test(each));
  const mixin = at < 0 ? undefined : names.slice(at).find((each) => DJANGO_MIXIN.test(each));
  if (mixin) {
    const explanation = `${mixin} comes after ${names[at]} among the bases of ${name}. That view's dispatch calls no later base, so the check never runs.`;
    return [idle(line, `bases ${name}`, explanation, `List ${mixin} first.`)];
  }
  const misspelt = members.find((member) => /^(permissions?_class|permissions_classes)$/.test(member.name));
  if (!misspelt || !names.some((each) => /(APIView|ViewSet)$/.test(each))) return [];
  if (members.some((member) => /^(permission_classes|get_permissions)$/.test(member.name))) return [];
  const explanation = `Django REST framework does not read ${misspelt.name}, so ${name} has only the default permissions.`;
  return [idle(line, `setting ${name}`, explanation, "Name it permission_classes, and give it a list.")];
}

/** Spring checks a call as it passes through a proxy, which a private method's never does. */
function behindNoProxy({ name, line, decorators = [] }: FunctionIr, lines: string[]): Fault[] {
  const check = decorators
    .map(lastName)
    .find((each) => /^(PreAuthorize|PostAuthorize|Secured|RolesAllowed)$/.test(each));
  const heading = check && lines.slice(line - 1, line + 12).find((each) => each.includes(` ${name}(`));
  if (!heading || !/\bprivate\b/.test(heading)) return [];
  const explanation = `@${check} is on the private method ${name}, where Spring does not apply it.`;
  return [idle(line, `private ${name}`, explanation, "Put the check on a public method that another bean calls.")];
}

const REPLIES =
  /^(status|sendStatus|code|writeHead|sendError|setStatus|Error|WriteHeader|JSON|String|Status|AbortWith\w{1,12}|Unauthorized|Forbidden|JSON(Unauthorized|Forbidden))$/;
const MAKES_REPLY =
  /^(HttpResponseForbidden|PermissionDenied|HTTPException|HttpResponse|JsonResponse|Response|Forbidden|Unauthorized|\w{1,30}(Exception|Error))$/;
const HARMLESS =
  /^(log\w{0,9}|debug|info|warn\w{0,3}|error|print\w{0,2}|end|send|json|write\w{0,9}|flush\w{0,9}|close|encode|set\w{0,12}|header|getWriter|getOutputStream)$/i;

/** A statement that sends or builds a refusal, and does not itself stop the function. */
function isLooseRefusal(node: Ir): node is Call {
  if (node.kind !== "call") return false;
  return chainOf(node).some((link) => {
    const name = lastName(link);
    const root = dottedName(link).split(".")[0] ?? "";
    if (name === "redirect" && /^(res|response)$/.test(root))
      return stringsIn(link).some((each) => /^\/(login|sign-?in)/.test(each));
    if (!nodesIn(link, ({ kind }) => kind !== "function").some(isRefusal) || /log|console/i.test(root)) return false;
    return receiverOf(link) && !/^(exceptions|NextResponse|Response)$/.test(root)
      ? REPLIES.test(name)
      : MAKES_REPLY.test(name) || name === "json";
  });
}

/** `rest` is the first work that follows `node`, if any does. */
function goesOn(node: Ir, rest: Call | undefined, report: (refusal: Call, work: Call) => void): void {
  let next = rest;
  for (const statement of statementsOf(node).toReversed()) {
    if (statement.kind === "try") goesOn(statement.body, next, report);
    const bodies =
      statement.kind === "if" ? [...statement.arms.map(({ body }) => body), statement.otherwise ?? []].flat() : [];
    for (const body of bodies) {
      const refusal = leaves(body) ? undefined : statementsOf(body).find(isLooseRefusal);
      // A flag that is set beside the refusal may be what stops the rest.
      if (refusal && next && !statementsOf(body).some(({ kind }) => kind === "assign")) report(refusal, next);
      goesOn(body, next, report);
    }
    const work = nodesIn(statement, ({ kind }) => kind !== "function").find(
      (each): each is Call => each.kind === "call" && !HARMLESS.test(lastName(each)),
    );
    next = work ?? (leaves(statement) ? undefined : next);
  }
}

function afterRefusing(fn: FunctionIr, name: string): Fault[] {
  const faults: Fault[] = [];
  goesOn(fn.body, undefined, (refusal, work) => {
    // Gin's `Abort` is enough to stop the handlers that `Next` would run.
    if (lastName(work) === "Next" && callsIn(fn.body).some((each) => lastName(each).startsWith("Abort"))) return;
    const explanation = `The request is refused here, but nothing leaves ${name || "the handler"}, so ${lastName(work)} on line ${work.line} runs all the same.`;
    faults.push(
      idle(
        refusal.line,
        `goes on ${name} ${lastName(work)}`,
        explanation,
        "Return, or raise the error, where the request is refused.",
      ),
    );
  });
  return faults;
}

/** Gin runs the next handler when middleware returns, unless it has aborted. */
function withoutAbort(fn: FunctionIr, name: string): Fault[] {
  if (dottedName(fn.parameters[0]?.type) !== "gin.Context") return [];
  const calls = callsIn(fn.body).map(lastName);
  if (!calls.includes("Next") || calls.some((each) => /abort/i.test(each))) return [];
  const context = fn.parameters[0]?.name;
  const refusal = droppedIn(fn.body)
    .filter(isLooseRefusal)
    .find((each) => dottedName(each).startsWith(`${context}.`));
  const explanation = "This middleware sends a refusal but does not abort, so Gin still runs the handlers behind it.";
  return refusal
    ? [idle(refusal.line, `no abort ${name}`, explanation, `Refuse with ${context}.AbortWithStatusJSON.`)]
    : [];
}

/** Methods that are true whoever calls, when they are tested without being called. */
function neverCalled(nodes: Ir[], name: string, isPassport: boolean): Fault[] {
  const tested = nodes.flatMap((node) => (node.kind === "if" ? node.arms.flatMap(({ test }) => decidersOf(test)) : []));
  const called = new Set(nodes.flatMap((node) => (node.kind === "call" ? dottedName(node) : [])));
  return tested.flatMap((node) => {
    const text = dottedName(node);
    const isMethod =
      /\buser\.(has_perms?|check_password)$/.test(text) || (isPassport && text === "req.isAuthenticated");
    if (node.kind !== "member" || !isMethod || called.has(text)) return [];
    return [
      idle(
        node.line,
        `uncalled ${name}`,
        `${text} is a method. Tested without a call, it is true for everyone.`,
        `Call it: ${text}(…).`,
      ),
    ];
  });
}

/** Checks that one function or class shows to have no effect. */
export function idleChecksIn({ node, name }: Written, path: string, lines: string[], imported: string[]): Fault[] {
  const isPython = path.endsWith(".py");
  if (node.kind === "class") return isPython ? inClass(node) : [];
  const own = nodesIn(node.body, (inner) => !standsAlone(inner));
  const callbacks = own.filter((each) => each.kind === "function");
  return [
    ...(isPython && applied({ kind: "list", items: node.decorators ?? [] }).some(soundsLikeCheck)
      ? aboveRoute(node, lines)
      : []),
    ...(path.endsWith(".java") ? behindNoProxy(node, lines) : []),
    ...(own.some((each) => isRefusal(each) || lastName(each) === "redirect")
      ? [node, ...callbacks].flatMap((each) => afterRefusing(each, name))
      : []),
    ...withoutAbort(node, name),
    ...neverCalled(own, name, imported.includes("passport")),
  ];
}
