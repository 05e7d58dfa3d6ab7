import {
  asPage,
  hasMarkup,
  mentions,
  namesLoginCookie,
  option,
  optionsOf,
  spelling,
} from "../../../analysis/conditions.ts";
import type { Hooks } from "../../../analysis/engine/model.ts";
import { INPUT, SURE } from "../../../analysis/engine/taint.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { HOLE, shapeOf, UNKNOWN } from "../../../analysis/engine/values.ts";
import type { FunctionIr } from "../../../analysis/ir.ts";

const ADDRESS_OPTIONS = ["url", "uri", "hostname", "host"];

/** An HTTP client takes an address, or options that hold one. Its later arguments may hold the body. */
function address({ args: [target] }: CallSite): Value | undefined {
  if (!target?.fields) return target;
  return ADDRESS_OPTIONS.map((name) => target.fields?.get(name)).find(Boolean);
}

/** Below an operator such as `$eq`, input is only compared. */
const outsideOperators = (filter: Value | undefined): Value | undefined =>
  filter?.fields ? { ...filter, fields: new Map([...filter.fields].filter(([, field]) => !field.fields)) } : filter;

function mongoFilter(site: CallSite): Value | undefined {
  const [filter] = site.args;
  const isMongo =
    /mongo|collection|(^|[\s$.])db\./i.test(spelling(site)) || /^\$?[A-Z]\w*\.\w+(One|Many)/.test(site.name);
  // Sequelize and TypeORM have methods of the same names, which take options.
  if (!isMongo || !filter || ["where", "include"].some((key) => filter.fields?.has(key))) return undefined;
  return outsideOperators(filter);
}

/** git's arguments come one by one, in lists, or both. */
function gitOptions({ args }: CallSite): Value | undefined {
  const words = args.flatMap((arg) => (arg.items ? [...arg.items, arg.element ?? {}] : arg.fields ? [] : arg));
  return optionsOf({ constant: "git" }, words);
}

/** A part of another service's reply, or what an unknown call returns, is mostly an object, which is sent as JSON. */
function sentPage({ args: [body] }: CallSite): Value | undefined {
  const page = asPage(body);
  return hasMarkup(body) ? page : { taints: page?.taints?.filter(({ kind, sealed }) => kind !== "content" && !sealed) };
}

/** A path that starts with a slash, as a request's does, loses every `..` when it is normalised. */
function isRooted({ args: [path] }: CallSite): boolean {
  const isOfRequest = path?.taints?.every(({ family = "" }) => /^request\.(url|originalUrl|path)$/.test(family));
  return shapeOf(path) === `/${HOLE}` || (shapeOf(path) === HOLE && isOfRequest === true);
}

/**
 * The object that a write with a key from input goes to. A package that files lists, instances or flags of its own
 * under its caller's keys keeps an index, and copies nothing that a stranger sent.
 */
function writtenObject({ receiver, args: [value = UNKNOWN, key] }: CallSite): Value | undefined {
  if (!key?.taints) return undefined;
  // To go through an object's keys and write each back changes only that object.
  const keysOfItself = receiver?.taints?.filter(({ live }) => live & INPUT).map(({ id }) => `${id}.<key>`);
  const givenKeys = key.taints.filter(({ live }) => live & INPUT);
  if (givenKeys.length > 0 && givenKeys.every(({ id }) => keysOfItself?.includes(id))) return undefined;
  const isOwn = !value.taints && (value.items ?? value.instanceOf ?? value.closure ?? value.constant) !== undefined;
  const pickers = receiver?.taints?.filter(({ kind }) => !isOwn || kind !== "library");
  // In a loop, this round's test of a key takes every ground from an object that the last round's key picked.
  return { taints: pickers?.map((taint) => (taint.live & SURE ? taint : { ...taint, live: taint.live | SURE })) };
}

function exposesCookie(site: CallSite): boolean {
  const [secure, httpOnly] = [option(site, "secure"), option(site, "httpOnly")];
  if (secure?.constant === false) return true;
  const [name, , options] = site.name.startsWith("hono") ? site.args.slice(1) : site.args;
  const isKnown = site.args.length > 1 && (!options || options.fields !== undefined);
  return namesLoginCookie(name) && isKnown && (!secure || !httpOnly || httpOnly.constant === false);
}

/** Reading a token to find its key, or after verifying it, is no fault. */
function trustsToken(site: CallSite, within?: FunctionIr): boolean {
  return site.args[0]?.taints !== undefined && !option(site, "complete") && !mentions(within, /verify/i);
}

export const SINK_TESTS: Hooks["tests"] = {
  "uses-shell": (site) => Boolean(option(site, "shell")?.constant),
  "has-no-prototype": ({ args }) => args[0]?.constant === null,
  "takes-callback": ({ args }) => args.some(({ closure }) => closure),
  "on-table": ({ receiver }) => receiver?.table !== undefined,
  "is-rooted": isRooted,
  "strips-parents": ({ args }) => /^\^\((\?:)?\\\.\\\..*\)[+*]$/.test(args[0]?.regex ?? ""),
  "exposes-cookie": exposesCookie,
  "trusts-token": trustsToken,
  "allows-no-algorithm": (site) => option(site, "algorithms")?.items?.some((each) => shapeOf(each) === "none") ?? false,
};

export const SINK_PICKS: Hooks["picks"] = {
  address,
  "sent-page": sentPage,
  "git-options": gitOptions,
  "mongo-filter": mongoFilter,
  "mongo-match": ({ args }) => outsideOperators(args[0]),
  "filled-object": ({ args }) => ({ taints: args[0]?.taints }),
  "written-object": writtenObject,
};
