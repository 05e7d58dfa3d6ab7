import { option } from "../../../analysis/conditions.ts";
import { hazards, type Taint } from "../../../analysis/engine/taint.ts";
import { cutAtLast } from "../../../analysis/engine/text-methods.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { HOLE, shapeOf, taintsIn, UNKNOWN } from "../../../analysis/engine/values.ts";

const LOCATION_KEYWORDS = ["file", "path", "path_or_file", "directory", "fp", "filepath_or_buffer", "io", "fname", "f"];
const OPEN_FILE = /^(io\.\w+|open|gzip\.GzipFile|zipfile\.ZipFile\(\)\.open)\(\)$/;
const UPLOAD = /\b(files|FILES|(Multiple)?FileField|file_uploader)\b/;
/** Inputs that are the bytes of a file, or an object to read them from. */
const CONTENTS =
  /(\.(file|stream|body|raw|content|text|read\(\)|get_data\(\))|^request\.data|cleaned_data\.\w+|validated_data\.\w*(file|image))$/;

const isNormalized = ({ live }: Taint): boolean => !(live & hazards("unnormalized"));
const holdsContents = ({ id }: Taint): boolean => CONTENTS.test(id) || (UPLOAD.test(id) && !/\.(file)?name\b/.test(id));

export const isResolved = (path: Value | undefined): boolean => taintsIn(path).every(isNormalized);
export const isUpload = (value: Value | undefined): boolean =>
  value?.taints?.some(({ id }) => UPLOAD.test(id)) ?? false;

/** The first argument of a call that takes either a location or an open file, unless it is the file. */
export function locationOf(site: CallSite): Value | undefined {
  const given = site.args[0] ?? LOCATION_KEYWORDS.map((name) => option(site, name)).find(Boolean);
  if (!given || given.buffer || OPEN_FILE.test(given.name ?? "")) return undefined;
  const isBuilt = shapeOf(given) !== HOLE || given.name?.startsWith("pathlib.");
  return isBuilt ? given : { ...given, taints: given.taints?.filter((taint) => !holdsContents(taint)) };
}

/** Compared with a folder, it shows that a resolved path lies inside it. */
export function commonFolder({ args }: CallSite): Value {
  return { taints: taintsIn(args[0]).filter(isNormalized), speaksFor: hazards("path") };
}

export const splitPath = ({ args: [path = UNKNOWN] }: CallSite): Value => cutAtLast(path, "/");
