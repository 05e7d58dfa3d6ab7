import { basename } from "node:path/posix";
import { type Dependency, type DependencyFile, type DependencyFormat, SKIP } from "../dependency.ts";
import { soundsLikeDevelopment } from "./development.ts";

const REQUIREMENT = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?([<>=!~@(].*)?$/is;
const INDEX_OPTION = /^(?:-i|--index-url|--extra-index-url)[=\s]*(\S+)/;
const LOCATION = /^(?:(?:-e|--editable)[=\s]*)?((?:[\w+]+:\/\/|file:|\.{0,2}\/|\.(?=$|\[|\.))\S*)/;

/** A package by its version specifiers, of which one `==` without a wildcard pins it. */
export function pythonPackage(name: string, specifiers: string): Dependency {
  const version = specifiers.replace(/[\s()]/g, "");
  if (version.startsWith("@")) {
    return { name, version: "*", anchor: name, skip: /^@(file:|\.|\{)/.test(version) ? SKIP.local : SKIP.remote };
  }
  const pinned = /(?:^|,)===?([^,*]+)(?:,|$)/.exec(version)?.[1];
  return { name, anchor: name, ...(pinned ? { version: pinned } : { version: version || "*", skip: SKIP.range }) };
}

/** One PEP 508 requirement. Its marker is dropped: a package counts on whichever platform it is installed. */
export function parseRequirement(requirement: string): Dependency | undefined {
  const [, name, specifiers = ""] = REQUIREMENT.exec(requirement.replace(/;.*/s, "").trim()) ?? [];
  return name === undefined ? undefined : pythonPackage(name, specifiers);
}

function parseLine(line: string, anchor: string): Dependency | undefined {
  const location = LOCATION.exec(line)?.[1];
  if (location) {
    const name = /egg=([\w.-]+)/.exec(location)?.[1] ?? basename(location.replace(/[?#].*/, ""));
    return { name, version: "*", anchor, skip: /^(\.|\/|file:)/.test(location) ? SKIP.local : SKIP.remote };
  }
  if (line.startsWith("-")) return undefined;
  const found = parseRequirement(line.replace(/\s--.*/, ""));
  if (!found && /\w\s*==\s*\d/.test(line)) throw new Error(`"${line.slice(0, 80)}" is not a requirement`);
  return found && { ...found, anchor };
}

function read({ path, text }: DependencyFile): Dependency[] {
  const development = soundsLikeDevelopment(path.split("/").slice(-2).join("/"));
  const lines = text.split(/(?<!\\)\n/).map((raw) => ({
    anchor: `\n${raw}`,
    line: raw
      .replaceAll("\\\n", " ")
      .replace(/(^|\s)#.*/, "")
      .trim(),
  }));
  // pip may take any package from any index, so one that is not PyPI speaks for them all.
  const indexes = lines.flatMap(({ line }) => INDEX_OPTION.exec(line)?.[1] ?? []);
  const registry = indexes.find((index) => !index.includes("//pypi.org/"));
  return lines
    .flatMap(({ line, anchor }) => parseLine(line, anchor) ?? [])
    .map((found) => ({ ...found, development, registry }));
}

const named = (extension: string): RegExp =>
  new RegExp(`(^|/)((?=[^/]*?(requirements|constraints))|requirements/([^/]+/){0,20})[^/]+\\.${extension}$`, "i");

export const requirementsTxt: DependencyFormat = { ecosystem: "PyPI", path: named("txt"), kind: "lock", read };
export const requirementsIn: DependencyFormat = { ecosystem: "PyPI", path: named("in"), kind: "manifest", read };
