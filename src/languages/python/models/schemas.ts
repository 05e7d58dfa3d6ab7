import { option } from "../../../analysis/conditions.ts";
import type { Validators } from "../../../analysis/engine/dialect.ts";
import type { Caller } from "../../../analysis/engine/model.ts";
import { partOf } from "../../../analysis/engine/taint.ts";
import type { CallSite, Class, Closure, Value } from "../../../analysis/engine/value.ts";
import { HARMLESS, shapeOf, taintsOfAll, UNKNOWN } from "../../../analysis/engine/values.ts";

const FREE_TEXT_FIELD = /\.(Str|String|Url|URL|Raw|Dict)\(\)$/;

/** The mark that an argument leaves on Flask-RESTful's parser: `text NAME` or `narrow NAME`. */
export function declaredArgument(site: CallSite): string {
  const type = option(site, "type");
  const isText = !option(site, "choices") && (!type || /^(str|list|dict)$|FileStorage$/.test(type.name ?? ""));
  return `${isText ? "text" : "narrow"} ${shapeOf(option(site, "dest") ?? site.args[0])}`;
}

/** An argument is input unless its type or its choices narrow it. */
export function parsedArguments({ receiver }: CallSite, call: Caller): Value {
  const { taints } = call({ name: "request.parse_args" }, []);
  const fields = new Map<string, Value>();
  for (const [kind, name = ""] of (receiver?.marks ?? []).map((mark) => mark.split(" ")))
    fields.set(name, kind === "text" ? { taints: partOf(taints, name) } : HARMLESS);
  return { fields };
}

/** A class and the repository's own classes above it, the farthest first. */
export function ancestry(of: Class | undefined, seen = new Set<Class>()): Class[] {
  if (!of || seen.has(of)) return [];
  seen.add(of);
  return [...of.bases.flatMap((base) => ancestry(base.class, seen)), of];
}

/** A field's `validators`, and the methods that Django and REST framework find by their names. */
export function validatorsOf(form: Class, field: string | undefined, reader: Closure | undefined): Validators {
  const classes = ancestry(form).reverse();
  if (reader?.owner && /^_?(clean|validate)/.test(reader.fn.name)) return {};
  const names = ["clean", "validate"].map((verb) => (field ? `${verb}_${field}` : verb));
  const method = classes.flatMap(({ members }) => names.flatMap((name) => members.get(name)?.closure ?? []))[0];
  const declared = classes.flatMap(({ node }) => node.members).find(({ name }) => name === field)?.value;
  const listed = declared?.kind === "call" ? declared.keywords?.find(([key]) => key === "validators")?.[1] : undefined;
  return { method, functions: listed?.kind === "list" ? listed.items : [] };
}

/** Whether a field of WTForms is given a validator that leaves it no free text. */
export function isNarrowed(site: CallSite): boolean {
  const validators = (option(site, "validators") ?? site.args[1])?.items ?? [];
  return validators.some(({ name = "" }) => /\.(Regexp|AnyOf|UUID|IPAddress|MacAddress)\(\)$/.test(name));
}

/** What a marshmallow schema loads: input in its free-text fields alone. */
export function schemaFields({ receiver, args }: CallSite): Value {
  const taints = taintsOfAll(args);
  const declared = ancestry(receiver?.instanceOf).flatMap(({ members }) => [...members]);
  const field = (name: string, { name: type = "" }: Value): Value =>
    FREE_TEXT_FIELD.test(type) ? { taints: partOf(taints, name) } : HARMLESS;
  return { fields: new Map(declared.map(([name, member]) => [name, field(name, member)])) };
}

export function validatedModel({ receiver, args }: CallSite): Value {
  const [data = UNKNOWN] = args;
  return { instanceOf: receiver?.class, fields: data.fields, taints: data.taints };
}

/** A Pydantic model as a dictionary. Its keys are the class's own, and never input. */
export function modelFields({ receiver = UNKNOWN }: CallSite, call: Caller): Value {
  const names = ancestry(receiver.instanceOf).flatMap(({ node }) =>
    node.members.flatMap(({ name, type }) => (type ? name : [])),
  );
  return { fields: new Map(names.map((name) => [name, call({ name: "getattr" }, [receiver, { constant: name }])])) };
}
