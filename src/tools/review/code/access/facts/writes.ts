import { type Call, dottedName, type Ir } from "../../../../../analysis/ir.ts";
import { lastName } from "../../../../../analysis/ir-search.ts";
import { optionOf, receiverOf } from "../nodes.ts";
import { isWhole, type Write } from "./facts.ts";
import { isClassName, modelOf } from "./lookups.ts";
import type { Traced, Value } from "./values.ts";

const COPIES = /^(Object\.assign|(_|lodash)\.(assign|assignIn|extend|merge)|assign|extend|merge|setattr)$/;
const STORES =
  /^(create|acreate|build|insert(One|Many)?|bulkCreate|save(AndFlush)?|persist|merge|preload|upsert|update(One|Many|ById)?|update_or_create|values|set|find(ById|One)AndUpdate|sqlmodel_update|Save|Create|Updates|Insert)$/;

/** The object whose fields a call stores: its last that is no filter, or what that holds under `data` or `$set`. */
function storedBy(call: Call): Ir | undefined {
  const spread = call.keywords?.find(([key]) => key === "**" || key === "defaults")?.[1];
  const isFilterFirst = /^(update(One|Many)|find\w{3,4}AndUpdate)$/.test(lastName(call));
  const nested = optionOf(call, /^(data|\$set|update)$/);
  const objects = call.args.filter((each) => each.kind !== "literal" && !optionOf(each, /^where$/));
  return spread ?? nested ?? (isFilterFirst ? call.args[1] : objects.at(-1));
}

export function writeOf(model: string | undefined, given: Value | undefined, needsTable: boolean): Write | undefined {
  const sources = given?.sources.filter(isWhole) ?? [];
  return model && sources.length > 0 ? { model, sources, shape: given?.type, needsTable } : undefined;
}

/** What a call copies whole into a record. `chain` is the call with those that lead up to it. */
export function writeIn(call: Call, chain: Value, traced: Traced): Write | undefined {
  const name = lastName(call);
  const [first, second] = call.args.map(traced);
  if (COPIES.test(dottedName(call)) && first) {
    const given = call.args.slice(1).map(traced);
    // `setattr(record, key, value)` copies all only where its key is each of the body's in turn.
    const copied = name === "setattr" ? second?.isKeyOf : given.find(({ sources }) => sources.some(isWhole));
    return writeOf(first.type, copied, true);
  }
  if (name === "copyProperties" && second && call.args.length === 2) return writeOf(second.type, first, true);
  const stored = storedBy(call);
  const given = stored && traced(stored);
  if (!STORES.test(name)) {
    const makes = isClassName(name) && (call.constructs || call.keywords?.some(([key]) => key === "**"));
    return makes ? writeOf(name, given, true) : undefined;
  }
  const receiver = receiverOf(call);
  const record = receiver && traced(receiver);
  const model = (record?.records.length && record.type) || modelOf(chain, traced);
  const isSaved = /^(save|saveAndFlush|persist)$/.test(name) && isClassName(given?.type);
  return writeOf(isSaved ? given?.type : model, given, !/^[A-Z]/.test(name));
}
