import { lineage } from "../../../analysis/engine/lineage.ts";
import type { CallSite, Class, Value } from "../../../analysis/engine/value.ts";
import { rowOf, rowsOf } from "./records.ts";

const SUFFIXES: [base: RegExp, suffix: string][] = [
  [/DetailView$/, "_detail"],
  [/ListView$/, "_list"],
  [/(Create|Update)View$/, "_form"],
  [/DeleteView$/, "_confirm_delete"],
];

const classesOf = ({ receiver }: CallSite): Class[] => lineage(receiver?.class ?? receiver?.instanceOf);

const settingOf = (site: CallSite, name: string): Value | undefined =>
  site.keywords?.get(name) ??
  classesOf(site)
    .find(({ members }) => members.has(name))
    ?.members.get(name);

const isKind = (site: CallSite, kind: RegExp): boolean =>
  classesOf(site).some(({ bases }) => bases.some((base) => kind.test(base.name ?? "")));

const modelOf = (site: CallSite): Value | undefined => settingOf(site, "model") ?? settingOf(site, "queryset");

/** The variables that Django's generic views make of their model. */
export function viewContext(site: CallSite): Value | undefined {
  const model = modelOf(site);
  if (!model) return undefined;
  const [row, rows] = [rowOf({ ...site, args: [model] }), rowsOf({ ...site, args: [model] })];
  const name = row.instanceOf?.node.name.toLowerCase() ?? "object";
  const isList = isKind(site, /(List|Archive\w{0,9})View$/);
  const names = isList ? ["object_list", "page_obj", `${name}_list`] : ["object", name];
  const own = settingOf(site, "context_object_name")?.constant;
  return { fields: new Map([...names, ...(own ? [String(own)] : [])].map((each) => [each, isList ? rows : row])) };
}

/** A generic view that names no template fills the one that is named after its model. */
export function viewTemplate(site: CallSite): Value | undefined {
  const model = modelOf(site);
  const name = model && rowOf({ ...site, args: [model] }).instanceOf?.node.name.toLowerCase();
  const suffix =
    settingOf(site, "template_name_suffix")?.constant ?? SUFFIXES.find(([kind]) => isKind(site, kind))?.[1];
  return name && suffix ? { constant: `${name}${suffix}.html` } : undefined;
}
