import { readdirSync, readFileSync } from "node:fs";
import { faultIn } from "../analysis/library/compile.ts";
import { Library } from "../analysis/library/schema.ts";
import { packagePath } from "../config/package.ts";
import { parseYamlFile } from "../config/yaml-file.ts";
import type { Violation } from "../contracts/common/validate.ts";
import { MODELS } from "./models.ts";

/** A fault names the file, the line and the cause. `check` looks for further faults, before anything is compiled. */
export function parseLibrary(name: string, text: string, check?: (library: Library) => Violation | undefined): Library {
  return parseYamlFile(
    name,
    text,
    Library,
    (library) => check?.(library) ?? faultIn(library, MODELS[library.language]),
  );
}

/** A language's own files, whole, by their paths in the source. */
export function readLibraries(language: string): Map<string, Library> {
  const folder = `languages/${language}/models`;
  const names = readdirSync(packagePath(`dist/${folder}`)).filter((name) => name.endsWith(".yaml"));
  return new Map(
    names.sort().map((name) => {
      const path = `src/${folder}/${name}`;
      return [path, parseLibrary(path, readFileSync(packagePath(`dist/${folder}/${name}`), "utf8"))];
    }),
  );
}
