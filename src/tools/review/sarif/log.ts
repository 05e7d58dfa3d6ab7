import Type from "typebox";
import { InputError } from "../../../contracts/common/errors.ts";
import { validated } from "../../../contracts/common/validate.ts";

const MAX_SARIF_LENGTH = 256 * 1024 * 1024;

const some = <Fields extends Type.TProperties>(fields: Fields): Type.TPartial<Type.TObject<Fields>> =>
  Type.Partial(Type.Object(fields));

const Text = Type.String();
const Message = some({ text: Text, markdown: Text, id: Text, arguments: Type.Array(Text) });
const Artifact = some({ uri: Text, uriBaseId: Text, index: Type.Integer() });
const Location = some({
  message: Message,
  physicalLocation: some({
    artifactLocation: Artifact,
    region: some({ startLine: Type.Integer(), endLine: Type.Integer() }),
  }),
});
const Properties = some({ tags: Type.Array(Text), "security-severity": Type.Unknown() });
const Rule = some({
  id: Text,
  name: Text,
  shortDescription: Message,
  fullDescription: Message,
  help: Message,
  helpUri: Type.Union([Text, Type.Null()]),
  messageStrings: Type.Record(Text, Message),
  defaultConfiguration: some({ level: Text }),
  properties: Properties,
});
const Component = some({ name: Text, rules: Type.Array(Rule) });
const Result = some({
  ruleId: Type.Union([Text, Type.Null()]),
  ruleIndex: Type.Integer(),
  rule: some({ id: Text }),
  kind: Text,
  level: Text,
  baselineState: Text,
  message: Message,
  locations: Type.Array(Location),
  suppressions: Type.Union([Type.Array(some({ status: Text })), Type.Null()]),
  codeFlows: Type.Array(
    some({ threadFlows: Type.Array(some({ locations: Type.Array(some({ location: Location })) })) }),
  ),
  properties: Properties,
});
const Run = Type.Object({
  tool: Type.Object({ driver: Component, extensions: Type.Optional(Type.Array(Component)) }),
  results: Type.Optional(Type.Union([Type.Array(Result), Type.Null()])),
  artifacts: Type.Optional(Type.Array(some({ location: Artifact }))),
  originalUriBaseIds: Type.Optional(Type.Record(Text, Artifact)),
  invocations: Type.Optional(Type.Array(some({ executionSuccessful: Type.Boolean() }))),
});
const Log = Type.Object({ version: Type.Enum(["2.1.0"]), runs: Type.Array(Run) });

export type SarifRun = Type.Static<typeof Run>;
export type SarifRule = Type.Static<typeof Rule>;
export type SarifResult = Type.Static<typeof Result>;
export type SarifLocation = Type.Static<typeof Location>;

/** The parts of a SARIF 2.1.0 log that Sentinel reads. A fault never quotes the file, which may hold a secret. */
export function parseSarif(name: string, text: string): SarifRun[] {
  if (text.length > MAX_SARIF_LENGTH) throw new InputError(`${name}: the file is larger than the limit of 256 MiB.`);
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    throw new InputError(`${name}: not SARIF: the file is ${text.trim() ? "not valid JSON in UTF-8" : "empty"}.`);
  }
  return validated(Log, json, `${name}: not SARIF 2.1.0`).runs;
}
