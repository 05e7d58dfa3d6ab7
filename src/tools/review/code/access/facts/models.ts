import { type ClassIr, dottedName, type Ir } from "../../../../../analysis/ir.ts";
import { lastName, stringsIn, textOf } from "../../../../../analysis/ir-search.ts";
import { optionOf, optionsOf } from "../nodes.ts";
import type { Model, OpenForm } from "./facts.ts";

const HIDDEN = /json:"-"|JsonIgnore\b|READ_ONLY|\bstatic\b|gorm:"(-|->)"|updatable\s?=\s?false/;
const COLUMN = /(^|\.)(Column|mapped_column|ForeignKey|OneToOneField)$|(^|\.)(models|db|fields)\.\w{1,30}Field$/;
/** The fields that Django's own user has. */
const BUILT_IN_USER = ["is_superuser", "is_staff"];

function ofClass({ name, bases, members, decorators = [] }: ClassIr): Model {
  const fields = members.filter(
    ({ value, constraints = "" }) => value.kind !== "function" && value.kind !== "class" && !HIDDEN.test(constraints),
  );
  const isUser = bases.some((base) => /^(AbstractUser|PermissionsMixin)$/.test(lastName(base)));
  return {
    name,
    bases: bases.map(lastName),
    fields: [...fields.map((field) => field.name), ...(isUser ? BUILT_IN_USER : [])],
    isUpserted: decorators.some((each) => lastName(each) === "Entity"),
    isTable:
      isUser ||
      decorators.some((each) => /^(Entity|Table|Document|Schema|TableName)$/.test(lastName(each))) ||
      bases.some((base) => /^(Model|Document|SQLModel)$/.test(lastName(base))) ||
      members.some(({ value }) => value.kind === "call" && COLUMN.test(dottedName(value))),
  };
}

/** Classes, and the models that Mongoose and Sequelize are given as objects. */
export function modelsIn(nodes: Ir[]): Model[] {
  const schemas = new Map(
    nodes.flatMap((node) =>
      node.kind === "assign" && node.value.kind === "call" && lastName(node.value) === "Schema"
        ? [[dottedName(node.target), node.value] as const]
        : [],
    ),
  );
  const table = (name: string | undefined, shape: Ir | undefined): Model[] => {
    const fields = shape ? optionsOf(shape).map(([key]) => key) : [];
    return name && fields.length > 0 ? [{ name, bases: [], fields, isTable: true }] : [];
  };
  return nodes.flatMap((node): Model[] => {
    if (node.kind === "class") return [ofClass(node)];
    if (node.kind === "import" && node.specifier === "django.contrib.auth.models" && node.name === "User")
      return [{ name: "User", bases: [], fields: BUILT_IN_USER, isTable: true }];
    if (node.kind !== "call") return [];
    const [first, second] = node.args;
    if (/^(model|define)$/.test(lastName(node))) return table(textOf(first), schemas.get(dottedName(second)) ?? second);
    return second && optionOf(second, /^sequelize$/) ? table(dottedName(node).split(".")[0], first) : [];
  });
}

export function prismaModels(lines: string[]): Model[] {
  const models: Model[] = [];
  let current: Model | undefined;
  for (const line of lines) {
    const [first = "", second = ""] = line.trim().split(/\s+/, 2);
    if (first === "}") current = undefined;
    else if (current && /^\w/.test(first)) current.fields.push(first);
    else if (first === "model") {
      current = { name: second, bases: [], fields: [], isTable: true };
      models.push(current);
    }
  }
  return models;
}

/** Django's forms and serializers with `fields = "__all__"`, or with only an `exclude`. */
export function openFormsIn(nodes: Ir[]): OpenForm[] {
  return nodes.flatMap((node): OpenForm[] => {
    if (node.kind !== "class" || !node.bases.some((base) => /Model(Form|Serializer)$/.test(lastName(base)))) return [];
    const meta = node.members.find(({ name }) => name === "Meta")?.value;
    const settings = new Map(meta?.kind === "class" ? meta.members.map(({ name, value }) => [name, value]) : []);
    if (textOf(settings.get("fields")) !== "__all__" && !settings.has("exclude")) return [];
    const closed = [
      ...node.members.map(({ name }) => name.replace(/^(validate|clean)_/, "")),
      ...["exclude", "read_only_fields", "extra_kwargs"].flatMap((name) => stringsIn(settings.get(name))),
    ];
    return [
      {
        name: node.name,
        line: node.line,
        model: lastName(settings.get("model")).replace("get_user_model", "User"),
        closed,
      },
    ];
  });
}
