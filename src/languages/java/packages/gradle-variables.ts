import { dirname, join } from "node:path/posix";
import { lastSegment } from "../../../analysis/ir.ts";
import { oncePer } from "../../../git/once-per.ts";
import { upFrom } from "../../../git/paths.ts";
import type { Tree } from "../../../git/tree.ts";

/** By the last part of their names, since `a`, `ext.a` and `rootProject.versions.a` are told apart only by running. */
export interface Variables {
  versions: Map<string, string>;
  coordinates: Map<string, string>;
}

type Definition = [name: string, value: string];

const PROPERTY = /^[ \t]{0,40}([\w.-]{1,100})[ \t]{0,40}[=:][ \t]{0,40}(\S{1,300})/gm;
/** `a = "1"`, `a: "1"`, `val a: String = "1"`, `extra["a"] = "1"`, `val a by extra("1")` and `set("a", "1")`. */
const DEFINITION =
  /(?:(?<![\w$])(\w{1,100})(?:: ?String)?[ \t]{0,40}(?:=|:|by extra ?[({])|["']([\w.-]{1,100})["']\]?[ \t]{0,40}[=:]|\bset\(["']([\w.-]{1,100})["'],)[ \t]{0,40}["']([^"'\n]{1,300})["']/g;
const APPLIED = /\bapply[ (]{1,3}from ?[:=][^"'\n]{0,40}["'](\$\{?[\w.]{1,40}\}?\/)?([\w./-]{1,200})["']/g;
const BUILD_SOURCE = /(^|\/)buildSrc\/src\/main\/.{0,300}\.(kt|groovy)$/;
const MAX_DEPTH = 5;
const MAX_VALUE_LENGTH = 1000;

/** The files, beside a build script itself, that may hold its versions. */
export const VARIABLE_FILES = new RegExp(`(^|/)gradle\\.properties$|\\.gradle(\\.kts)?$|${BUILD_SOURCE.source}`);

export const withoutComments = (script: string): string =>
  script.replace(/^[ \t]*\/\*[\s\S]*?(\*\/|$(?!\n))|^[ \t]*\/\/.*/gm, "");

function definitionsIn(path: string, text: string): Definition[] {
  if (path.endsWith(".properties"))
    return [...text.matchAll(PROPERTY)].map(([, name = "", value = ""]) => [name, value]);
  return [...withoutComments(text).matchAll(DEFINITION)].map(([, a, b, c, value = ""]) => [a ?? b ?? c ?? "", value]);
}

/** All of a tree's such files are read at once: each of its build scripts needs those above it. */
const sourcesOf = oncePer(async (tree: Tree) => {
  const sources = new Map<string, { definitions: Definition[]; applied: RegExpExecArray[] }>();
  for await (const [{ path }, text] of tree.texts([...tree.files.keys()].filter((path) => VARIABLE_FILES.test(path)))) {
    sources.set(path, {
      definitions: definitionsIn(path, text),
      applied: [...withoutComments(text).matchAll(APPLIED)],
    });
  }
  return { sources, built: [...sources.keys()].filter((path) => BUILD_SOURCE.test(path)) };
});

/** What a build script can read. A nearer definition overrides one from further up. */
export async function variablesOf(script: string, tree: Tree): Promise<Variables> {
  const { sources, built } = await sourcesOf(tree);
  const folders = upFrom(dirname(script)).reverse();
  const withApplied = (path: string): string[] => [
    ...(sources.get(path)?.applied ?? []).flatMap(([, root, name = ""]) =>
      (root ? folders : [dirname(path)]).map((folder) => join(folder, name)),
    ),
    path,
  ];
  const paths = folders.flatMap((folder) => [
    ...built.filter((path) => path.startsWith(join(folder, "buildSrc/"))),
    ...["gradle.properties", "build.gradle", "build.gradle.kts"].flatMap((name) => withApplied(join(folder, name))),
  ]);
  const variables: Variables = { versions: new Map(), coordinates: new Map() };
  for (const [name, value] of paths.flatMap((path) => sources.get(path)?.definitions ?? [])) {
    // `version` is the project's own, or a key of some other dependency.
    if (name !== "version") variables[value.includes(":") ? "coordinates" : "versions"].set(name, value);
  }
  return variables;
}

/** The name that `a.b`, `property("b")` or `extra["b"]` reads. */
export const nameIn = (expression: string): string =>
  /["']([\w.-]{1,100})["']/.exec(expression)?.[1] ?? lastSegment(expression.trim());

/** Fills in `$a` and `${a}`. What is not known stays as it is written. */
export function expand(text: string, variables: Variables, depth = 0): string {
  const filled = text.replace(
    /\$\{([^${}]{1,200})\}|\$(\w{1,100}(?:\.[a-z]\w{0,100}){0,4})/g,
    (whole, braced, bare) => {
      return variables.versions.get(nameIn(braced ?? bare)) ?? whole;
    },
  );
  return filled === text || depth === MAX_DEPTH
    ? text
    : expand(filled.slice(0, MAX_VALUE_LENGTH), variables, depth + 1);
}
