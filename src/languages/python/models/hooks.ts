import { option, optionsOf, wordsIn } from "../../../analysis/conditions.ts";
import type { Caller, Hooks } from "../../../analysis/engine/model.ts";
import { elementOf, iterable } from "../../../analysis/engine/operators.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { anyElement, join, shapeOf, UNKNOWN } from "../../../analysis/engine/values.ts";
import { childrenOf, dottedName, type Ir } from "../../../analysis/ir.ts";
import { verbsOf } from "./handlers.ts";
import { commonFolder, isResolved, isUpload, locationOf, splitPath } from "./paths.ts";
import { rowOf, rowsOf } from "./records.ts";
import { bodyOf, replyTo, sendsHtml } from "./responses.ts";
import { declaredArgument, isNarrowed, modelFields, parsedArguments, schemaFields, validatedModel } from "./schemas.ts";
import { viewContext, viewTemplate } from "./views.ts";

/** A loader of the repository's own is taken to extend a safe one. */
function hasSafeLoader(site: CallSite): boolean {
  const loader = option(site, "Loader") ?? site.args[1];
  return /(Safe|Base)Loader$/.test(loader?.name ?? "") || loader?.class !== undefined;
}

const allowsNoAlgorithm = (site: CallSite): boolean =>
  option(site, "algorithms")?.items?.some((algorithm) => /^none$/i.test(shapeOf(algorithm))) ?? false;

function verifiesToken(node: Ir): boolean {
  const isVerifying =
    node.kind === "call" &&
    dottedName(node.callee).endsWith("jwt.decode") &&
    node.keywords?.some(([key]) => key === "algorithms") &&
    !node.keywords.some(([key]) => key === "verify") &&
    !wordsIn(node).includes("verify_signature");
  return isVerifying || childrenOf(node).some(verifiesToken);
}

/** `session.get("user", fallback)` reads what `session["user"]` does. */
function itemOf({ receiver = UNKNOWN, args: [key = UNKNOWN, fallback] }: CallSite, call: Caller): Value {
  const item = call({ name: "getattr" }, [receiver, key]);
  return fallback ? join(item, { ...fallback, soft: true }) : item;
}

export const HOOKS: Hooks = {
  tests: {
    "allows-no-algorithm": allowsNoAlgorithm,
    "also-verifies-token": (_, within) => within !== undefined && verifiesToken(within.body),
    "field-is-narrowed": isNarrowed,
    "loader-is-safe": hasSafeLoader,
    "names-class": ({ args }) => args[0]?.class !== undefined,
    "receiver-is-class": ({ receiver }) => receiver?.class !== undefined,
    "receiver-is-resolved": ({ receiver }) => isResolved(receiver),
    "receiver-is-upload": ({ receiver }) => isUpload(receiver),
    "sends-html": sendsHtml,
  },
  picks: {
    "git-options": ({ args }) => optionsOf({ constant: "git" }, args),
    location: locationOf,
    "response-body": bodyOf,
    "view-context": viewContext,
    "view-template": viewTemplate,
  },
  summaries: {
    all: { result: ({ args: [tests = UNKNOWN] }): Value => ({ ifTrue: anyElement(tests)?.ifTrue }) },
    any: { result: ({ args: [tests = UNKNOWN] }): Value => ({ ifFalse: anyElement(tests)?.ifFalse }) },
    "common-folder": { result: commonFolder },
    "declare-argument": { marks: declaredArgument },
    fetch: { result: replyTo },
    item: { result: itemOf },
    map: { calls: ({ args: [callee, list = UNKNOWN] }) => ({ callee, args: [elementOf(iterable(list))] }), maps: true },
    "model-fields": { result: modelFields },
    "named-module": { result: ({ args }): Value => ({ name: args[0]?.constant?.toString() }) },
    "narrow-field": { result: (): Value => ({ name: "django.forms.ChoiceField()" }) },
    "parsed-arguments": { result: parsedArguments },
    row: { result: rowOf },
    rows: { result: rowsOf },
    "schema-fields": { result: schemaFields },
    "split-path": { result: splitPath },
    "validated-model": { result: validatedModel },
    "view-methods": { result: verbsOf },
  },
};
