import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import Type from "typebox";
import { readText } from "../../../config/operator.ts";
import { packagePath } from "../../../config/package.ts";
import { parseYamlFile } from "../../../config/yaml-file.ts";
import { Strings } from "../../../contracts/common/envelope.ts";
import { InputError } from "../../../contracts/common/errors.ts";
import { type Violation, violationOf } from "../../../contracts/common/validate.ts";
import { ReviewInput, ReviewOutput } from "../../../contracts/registry/review.ts";
import { JsonSchema, ToolManifest } from "../../../contracts/registry/tools.ts";

const REVIEW_SCHEMAS = { input_schema: ReviewInput, output_schema: ReviewOutput };
const AS_DATA = { keepsNull: true };
const SchemaSource = Type.Unknown();

/** In the file, a schema may be a path or the word `review`, and `files` are paths. */
export const ManifestFile = Type.Object(
  {
    ...ToolManifest.properties,
    input_schema: SchemaSource,
    output_schema: SchemaSource,
    files: Type.Optional(Strings),
  },
  { additionalProperties: false },
);

function schemaViolation(manifest: Type.Static<typeof ManifestFile>): Violation | undefined {
  const key = (["input_schema", "output_schema"] as const).find(
    (each) => typeof manifest[each] !== "string" && violationOf(JsonSchema, manifest[each]),
  );
  return key && { path: [key], message: "must be a JSON Schema, the name of its file, or `review`" };
}

function manifestPath(given: string): string {
  const shipped = packagePath(`dist/addons/registry/adapters/${given}.yaml`);
  const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
  const isName = /^\w+$/.test(given);
  if (!isFile && isName && existsSync(shipped)) return shipped;
  if (!isFile && existsSync(given)) throw new InputError(`${given} is a folder. Give the manifest in it.`);
  if (!isFile && isName) {
    const names = readdirSync(dirname(shipped)).flatMap((file) => /^(\w+)\.yaml$/.exec(file)?.[1] ?? []);
    throw new InputError(`${given} does not exist. The shipped adapters are ${names.join(", ")}.`);
  }
  return given;
}

/** Someone else's manifest must not be able to upload any file of the reader's. */
function beside(manifest: string, name: string): string {
  const folder = realpathSync(dirname(resolve(manifest)));
  const path = join(folder, name);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${manifest}: there is no file ${name}.`);
  if (realpathSync(path).startsWith(join(folder, sep))) return path;
  throw new InputError(`${manifest}: ${name} is outside the manifest's folder.`);
}

export function readManifest(given: string): ToolManifest {
  const path = manifestPath(given);
  const { files, ...manifest } = parseYamlFile(path, readText(path), ManifestFile, schemaViolation, AS_DATA);
  const schema = (key: keyof typeof REVIEW_SCHEMAS): JsonSchema => {
    const source = manifest[key];
    if (source === "review") return { ...REVIEW_SCHEMAS[key] };
    if (typeof source !== "string") return source as JsonSchema;
    return parseYamlFile(source, readText(beside(path, source)), JsonSchema, undefined, AS_DATA);
  };
  const texts = new Map(files?.map((name) => [basename(name), readText(beside(path, name)).replaceAll("\r\n", "\n")]));
  if (files && texts.size < files.length) throw new InputError(`${path}: two of its files have the same name.`);
  const schemas = { input_schema: schema("input_schema"), output_schema: schema("output_schema") };
  return { ...manifest, ...schemas, ...(files && { files: Object.fromEntries(texts) }) };
}
