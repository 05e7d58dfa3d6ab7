import {
  assign,
  type ClassIr,
  childrenOf,
  choice,
  dottedName,
  type FunctionIr,
  type Ir,
  literal,
  member,
  opaque,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import { lastName } from "../../../analysis/ir-search.ts";

type Member = ClassIr["members"][number];

const SELF = variable("self");
const NARROW_COLUMN =
  /^((Big|Small|Positive\w*)?(Integer|Auto)|Float|Decimal|Numeric|Boolean|Date|DateTime|Time|Duration|UUID|Uuid|Slug|File|Image|GenericIPAddress|Enum)(Field)?$/;
const WRITING_VIEW = /^(ModelViewSet|\w{0,20}(Create|Update)\w{0,20}(APIView|ModelMixin))$/;

const declared = (of: ClassIr | undefined, name: string): Ir | undefined =>
  of?.members.find((each) => each.name === name)?.value;
const stringsIn = (node: Ir | undefined): string[] =>
  node?.kind === "literal" ? [String(node.value)] : node ? childrenOf(node).flatMap(stringsIn) : [];
const call = (callee: Ir, keywords: [string, Ir][], line: number): Ir => ({
  kind: "call",
  callee,
  args: [],
  keywords,
  line,
  end: line,
});

function method(name: string, value: Ir, line: number, decorators?: Ir[]): Member {
  const body: Ir = { kind: "return", value, line };
  return {
    name,
    value: { kind: "function", name, self: "self", parameters: [], body, decorators, internal: true, line },
  };
}

function metaOf(node: ClassIr): ClassIr | undefined {
  const meta = declared(node, "Meta");
  return meta?.kind === "class" ? meta : undefined;
}

/** A column that holds a number, a date or one of a few choices gives back no free text, whatever was assigned to it. */
function withColumnType(column: Member): Member {
  const { value, type } = column;
  if (type || value.kind !== "call") return column;
  const isColumn = /^(Column|mapped_column)$/.test(lastName(value));
  if (!isColumn && !/(^|\.)models\.\w+Field$/.test(dottedName(value))) return column;
  const kinds = isColumn ? value.args : [value];
  const isNarrow =
    kinds.some((kind) => NARROW_COLUMN.test(lastName(kind))) || value.keywords?.some(([key]) => key === "choices");
  return isNarrow ? { ...column, type: variable("int") } : column;
}

const QUERIES = [
  { name: "objects", specifier: "django.db.models", type: "QuerySet", column: /(^|\.)models\.\w+(Field|Key)$/ },
  { name: "query", specifier: "sqlalchemy.orm", type: "Query", column: /(^|\.)(Column|mapped_column)$/ },
];

/** A class with columns has a property that queries its table. */
function queryMembers({ members, line }: ClassIr): Member[] {
  return QUERIES.filter(({ column }) => members.some(({ value }) => column.test(dottedName(value)))).map(
    ({ name, specifier, type }) => {
      const query: Ir = {
        kind: "call",
        callee: { kind: "import", specifier, name: type },
        args: [SELF],
        line,
        end: line,
      };
      return method(name, query, line, [variable("property")]);
    },
  );
}

/** The fields that a ModelForm or a ModelSerializer lists and lets a request set. */
function writableFields(node: ClassIr): string[] {
  const meta = metaOf(node);
  const readOnly = stringsIn(declared(meta, "read_only_fields"));
  return stringsIn(declared(meta, "fields")).filter((name) => !readOnly.includes(name));
}

/** A ModelForm or a ModelSerializer takes its fields from its model, and saves what it is given to it. */
function modelMembers(node: ClassIr, isSerializer: boolean): Member[] {
  const [model, { line }] = [declared(metaOf(node), "model"), node];
  if (!model) return [];
  const names = writableFields(node);
  const taken = names.filter((name) => name !== "__all__" && !declared(node, name));
  const fields = taken.map((name): Member => ({ name, value: member(model, name, line) }));
  // A serializer may serve for output alone, so it saves only the data that it was made with.
  const data = member(SELF, isSerializer ? "data" : "cleaned_data", line);
  const saved = taken
    .filter((name) => !declared(node, `${isSerializer ? "validate" : "clean"}_${name}`))
    .map((name): [string, Ir] => [name, { kind: "index", object: data, key: literal(name), line }]);
  if (isSerializer && names.includes("__all__")) saved.push(["**", data]);
  return [...fields, method("save", call(model, saved, line), line)];
}

/** A serializer hands these methods its validated data, or one field of it. */
function withValidatedData(fn: FunctionIr): FunctionIr {
  const [, hook, field] = /^(create$|update$|validate$|validate_(\w+))/.exec(fn.name) ?? [];
  const parameter = fn.parameters[hook === "update" ? 1 : 0];
  if (!hook || !parameter || parameter.rest || !fn.self) return fn;
  const { line } = fn;
  const data = member(variable(fn.self), "validated_data", line);
  const value: Ir = field ? { kind: "index", object: data, key: literal(field), line } : data;
  const given = variable(parameter.name);
  return { ...fn, body: sequence([assign(given, choice(opaque(), value, given), line, "function"), fn.body]) };
}

/** A generic view looks up a row of its model, and one that lists `fields` saves them as they are posted. */
function modelViewMembers(node: ClassIr): Member[] {
  const [model, { line }] = [declared(node, "model"), node];
  const rows = declared(node, "queryset") ? member(SELF, "queryset", line) : model && member(model, "objects", line);
  if (!rows || !node.bases.some((base) => /View(Set)?$/.test(lastName(base)))) return [];
  const posted = member(member(SELF, "request", line), "POST", line);
  const saved = stringsIn(declared(node, "fields")).map((name): [string, Ir] => [name, member(posted, name, line)]);
  return [
    method("get_object", call(member(rows, "get", line), [], line), line),
    ...(model && saved.length > 0 ? [method("%post", call(model, saved, line), line)] : []),
  ];
}

/** A generic view makes the form or the serializer that it names, and hands it to its own methods. */
function withViewMembers(node: ClassIr): Member[] {
  const { line } = node;
  const types = { form: declared(node, "form_class"), serializer: declared(node, "serializer_class") };
  const members = node.members.map((each): Member => {
    const { value } = each;
    if (value.kind !== "function" || !/^(form_valid|perform_create|perform_update)$/.test(value.name)) return each;
    const type = value.name === "form_valid" ? types.form : types.serializer;
    const parameters = value.parameters.map((one, at) => (at === 0 ? { ...one, type: one.type ?? type } : one));
    return { ...each, value: { ...value, parameters } };
  });
  if (types.form) members.push(method("get_form", call(types.form, [], line), line));
  if (!types.serializer) return members;
  members.push(method("get_serializer", call(types.serializer, [], line), line));
  if (node.bases.some((base) => WRITING_VIEW.test(lastName(base)))) {
    const given = call(types.serializer, [["data", member(member(SELF, "request", line), "data", line)]], line);
    members.push(method("%save", call(member(given, "save", line), [], line), line));
  }
  return members;
}

/** Django, REST framework and SQLAlchemy act on what a class declares. This writes that out, as members of the class. */
export function withImpliedMembers(node: ClassIr): ClassIr {
  const extendsA = (suffix: string): boolean => node.bases.some((base) => lastName(base).endsWith(suffix));
  const isSerializer = extendsA("Serializer");
  const own = withViewMembers(node).map((each) =>
    isSerializer && each.value.kind === "function"
      ? { ...each, value: withValidatedData(each.value) }
      : withColumnType(each),
  );
  const all = [
    ...own,
    ...modelViewMembers(node),
    ...queryMembers(node),
    ...(isSerializer || extendsA("Form") ? modelMembers(node, isSerializer) : []),
  ];
  // What the class defines itself overrides what is implied.
  return { ...node, members: all.filter(({ name }, at) => at < node.members.length || !declared(node, name)) };
}
