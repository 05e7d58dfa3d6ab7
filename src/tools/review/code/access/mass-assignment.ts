import { flowOf, isForAdmins, isForUsers, pathFromRequest, type Step } from "./callers.ts";
import { isWhole, type Model, type OpenForm, type Write } from "./facts/facts.ts";
import type { PlacedFault } from "./faults.ts";
import { isOwnerField, isPrivileged, namesPerson, saying, spaced } from "./names.ts";
import type { Project } from "./project.ts";

/** Something in front of the handler that may strip fields from the body. */
const mayFilterBody = saying(
  / (validate|validator|validation|schema|celebrate|sanitize|whitelist|allowed fields|pick|filter body) /,
);
const UNTYPED = /^(|any|unknown|object|dict|Dict|Any|Map|Record|Partial)$/;

const listed = (fields: string[]): string => fields.slice(0, 4).join(", ");

const privilegedIn = ({ name, fields }: Model): string[] =>
  fields.filter((field) => isPrivileged(field) && (namesPerson(name) || /admin|balance|approved/i.test(field)));

/** Spring's binder can be told which fields to take. */
const limitsBinding = (project: Project, { file }: Step): boolean =>
  project.files
    .get(file)
    ?.units.some(({ callees }) => callees.some((name) => /\.set(Disa|A)llowedFields$/.test(name))) ?? false;

function ofWrite(
  project: Project,
  step: Step,
  { model: name, sources, shape: given, needsTable }: Write,
): PlacedFault[] {
  const model = project.model(name, needsTable);
  if (!model?.fields.some((field) => isPrivileged(field) || isOwnerField(field))) return [];
  const steps = pathFromRequest(project, [step], sources, {
    accepts: (source) => isWhole(source) && source !== "request:",
    passes: (each) => !project.inFrontOf(each).some(mayFilterBody) && !limitsBinding(project, each),
  });
  const [handler] = steps ?? [];
  if (!steps || !handler) return [];
  const shape = handler.unit.shape ?? given ?? "";
  // TypeScript's types are gone when it runs, and keep no field out. A decorated body may be filtered by its class.
  const isErased = /\.[cm]?[jt]sx?$/.test(step.file) && !handler.unit.applied.includes("Body");
  const isOpen = isErased || UNTYPED.test(shape) || shape === model.name;
  const sent = isOpen ? undefined : (project.model(shape, false)?.fields ?? []).map(spaced);
  const handled = steps.flatMap(({ unit }) => unit.handled).map((field) => spaced(field).replace(/ id$/, ""));
  const open = model.fields.filter(
    (field) => !handled.includes(spaced(field).replace(/ id$/, "")) && (!sent || sent.includes(spaced(field))),
  );
  const isOwned = model.fields.some(isOwnerField) && isForUsers(project, handler);
  const grave = [...privilegedIn({ ...model, fields: open }), ...(isOwned ? open.filter(isOwnerField) : [])];
  // Saving a record under another's id overwrites that one.
  const fields = grave.length > 0 || sent || !isOwned ? grave : open.filter((field) => /^id$/i.test(field));
  if (fields.length === 0) return [];
  const isSure = !sent && (grave.length > 0 || model.isUpserted === true);
  return [
    {
      rule: "mass-assignment",
      file: step.file,
      line: step.use.line,
      identity: `${step.unit.name} ${model.name}`,
      severity: isSure ? "high" : "medium",
      isDoubtful: !isSure,
      explanation: `Every field of the request's body is copied to a ${model.name}, so the caller can set ${listed(fields)}.`,
      fix: `Copy to the ${model.name} only the fields that a caller may set, and leave out ${listed(fields)}.`,
      flow: flowOf(steps, "the caller sends a body", `all of it is copied to a ${model.name}`),
    },
  ];
}

function ofForm(project: Project, file: string, { name, line, model, closed }: OpenForm): PlacedFault[] {
  const fields = [project.model(model, true) ?? []]
    .flat()
    .flatMap(privilegedIn)
    .filter((field) => !closed.includes(field));
  if (fields.length === 0) return [];
  const writes = (names: string[]): boolean =>
    names.some((each) => /^(ModelViewSet|\w{0,20}(Create|Update)\w{0,20}(View|Mixin))$/.test(each));
  const view = project.units.find(
    (each) => each.unit.applied.includes(name) && writes(each.unit.applied) && !isForAdmins(project, each),
  );
  return [
    {
      rule: "mass-assignment",
      file,
      line,
      identity: name,
      severity: view && "high",
      explanation: `${name} takes every field of ${model}, and ${view?.unit.name} saves it, so the caller can set ${listed(fields)}.`,
      fix: `List the fields of ${name}, or make ${listed(fields)} read-only.`,
      flow: view && [{ file: view.file, line: view.unit.line, note: `${view.unit.name} saves what ${name} accepts` }],
    },
  ];
}

/** Bodies that are stored whole in a model with fields that a caller must not choose. */
export function massAssignments(project: Project): PlacedFault[] {
  const writes = project.units.flatMap((placed) =>
    placed.unit.uses.flatMap((use) => (use.write ? ofWrite(project, { ...placed, use }, use.write) : [])),
  );
  const first = new Map(
    writes.toReversed().map((fault) => [`${fault.file}\0${fault.flow?.at(0)?.line}\0${fault.identity}`, fault]),
  );
  const forms = [...project.files].flatMap(([file, facts]) =>
    facts.forms.flatMap((form) => ofForm(project, file, form)),
  );
  return [...first.values(), ...forms];
}
