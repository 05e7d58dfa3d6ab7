import type { EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import type { Class, Value } from "../../../analysis/engine/value.ts";
import { dottedName, type Parameter } from "../../../analysis/ir.ts";
import { POINTER } from "../syntax/lower-functions.ts";
import { isExported } from "../syntax/state.ts";

/** Frameworks that give a handler whatever its parameters' types ask for, a bound form among them. */
const INJECTING = /\b(macaron|martini|flamego)\b/;
const FORM_NAME = /(Form|Options?|Request|Req|Command|Payload)$/;

/** The names of a type and of all that it embeds. */
function namesOf(type: Value | undefined, seen = new Set<Class>()): string[] {
  const own = type?.class;
  if (!own) return type?.name ? [type.name] : [];
  return seen.has(own) ? [] : [own.node.name, ...own.bases.flatMap((base) => namesOf(base, seen.add(own)))];
}

const hasTag = (type: Value | undefined, tag: RegExp): boolean =>
  type?.class?.node.members.some(({ constraints = "" }) => tag.test(constraints)) ?? false;

const inputIn = ({ name }: Parameter, guessed: boolean): Seed => ({ input: `request.${name}`, guessed });

/** A struct that is passed by value beside the request. Services are pointers or interfaces. */
function boundForms({ fn, typeOf, imports }: EntryPoint): Seed[] {
  const isForm = (parameter: Parameter): boolean => {
    if (parameter.decorators?.some((each) => dottedName(each) === POINTER)) return false;
    const type = typeOf(parameter);
    if (type?.class?.node.contract || INJECTING.test(type?.name ?? "")) return false;
    return hasTag(type, /\b(binding|form|validate|json):/) || FORM_NAME.test(dottedName(parameter.type));
  };
  const forms = fn.parameters.map((parameter, at) => at > 0 && isForm(parameter));
  if (!forms.includes(true)) return [];
  const types = fn.parameters.flatMap((parameter) => namesOf(typeOf(parameter)));
  const isHandler =
    types.some((name) => INJECTING.test(name)) ||
    (types.some((name) => /^(http\.Request|render\.Render)$/.test(name)) &&
      imports.some((each) => INJECTING.test(each)));
  // Text cannot be injected by its type, so a function that takes it is a helper.
  if (!isHandler || fn.parameters.some(({ type }) => dottedName(type) === "string")) return [];
  return fn.parameters.map((parameter, at) => (forms[at] ? inputIn(parameter, true) : undefined));
}

/** The methods of a gRPC or Twirp service. */
function remoteCall({ fn, typeOf, resolve, path }: EntryPoint): Seed[] {
  if (!fn.owner || fn.parameters.length > 2 || /\.(pb|pb\.\w{1,10}|twirp)\.go$/.test(path)) return [];
  const isStream = ({ type }: Parameter): boolean => /(_\w{1,100}|Streaming)Server$/.test(dottedName(type));
  const [first, second] = fn.parameters;
  const message = first && second && (isStream(second) ? first : typeOf(first)?.name === "context.Context" && second);
  const isService = namesOf(resolve(fn.owner)).some((name) => /\b(Unimplemented|Unsafe)\w{1,100}Server$/.test(name));
  return fn.parameters.map((parameter) => {
    if (isStream(parameter)) return { name: "grpc.ServerStream()" };
    const isInput = parameter === message && (isService || hasTag(typeOf(parameter), /\bprotobuf:/));
    return isInput ? inputIn(parameter, !isService) : undefined;
  });
}

/** gqlgen names its resolvers' types. A field's resolver is handed the object that it belongs to, as `obj`. */
function graphqlArguments({ fn, isNarrow }: EntryPoint): Seed[] {
  const [first] = fn.parameters;
  const owner = dottedName(fn.owner);
  const isRoot = /^(query|mutation|subscription)Resolver$/.test(owner);
  const isResolver = isRoot || (owner.endsWith("Resolver") && fn.parameters[1]?.name === "obj");
  if (!isResolver || dottedName(first?.type) !== "context.Context") return [];
  return fn.parameters.map((parameter, at) =>
    at < (isRoot ? 1 : 2) ? undefined : isNarrow(parameter) ? "harmless" : inputIn(parameter, false),
  );
}

/** The parameters that hold input though their types are the repository's own. */
export function handlerSeeds(entry: EntryPoint): Seed[] {
  const finders = isExported(entry.fn.name) ? [graphqlArguments, remoteCall, boundForms] : [boundForms];
  return finders.map((find) => find(entry)).find((seeds) => seeds.some(Boolean)) ?? [];
}
