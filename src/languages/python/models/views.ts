import { lineage } from "../../../analysis/engine/lineage.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { rowOf, rowsOf } from "./records.ts";

/** The variables that Django's generic views make of their model. */
export function viewContext(site: CallSite): Value | undefined {
  const view = site.receiver?.class ?? site.receiver?.instanceOf;
  const setting = (name: string): Value | undefined =>
    site.keywords?.get(name) ??
    lineage(view)
      .find(({ members }) => members.has(name))
      ?.members.get(name);
  const model = setting("model") ?? setting("queryset");
  if (!model) return undefined;
  const [row, rows] = [rowOf({ ...site, args: [model] }), rowsOf({ ...site, args: [model] })];
  const name = row.instanceOf?.node.name.toLowerCase() ?? "object";
  const isList = lineage(view).some(({ bases }) =>
    bases.some((base) => /(List|Archive\w{0,9})View$/.test(base.name ?? "")),
  );
  const names = isList ? ["object_list", "page_obj", `${name}_list`] : ["object", name];
  const own = setting("context_object_name")?.constant;
  return { fields: new Map([...names, ...(own ? [String(own)] : [])].map((each) => [each, isList ? rows : row])) };
}
