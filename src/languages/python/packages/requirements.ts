import { basename, dirname, join } from "node:path/posix";
import { type Dependency, type DependencyFile, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { soundsLikeDevelopment } from "../../packages/development.ts";
import { firstPrivate } from "../../packages/public-hosts.ts";
import { isAddress } from "./python-settings.ts";

const REQUIREMENT = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?([<>=!~@(].*)?$/is;
const INDEX_OPTION = /^(?:-i|--index-url|--extra-index-url)[=\s"']*([^\s"'=][^\s"']*)/;
const LINKS_OPTION = /^(?:-f|--find-links)[=\s"']*([^\s"'=][^\s"']*)/;
const INCLUDE_OPTION = /^(?:--requirement|--constraint|-r|-c)[=\s"']*([^\s"'=][^\s"']*)/;
const MAX_INCLUDED = 100;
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

function linesOf(text: string): { anchor: string; line: string }[] {
  return text.split(/(?<!\\)\n/).map((raw) => ({
    anchor: `\n${raw}`,
    line: raw
      .replaceAll("\\\n", " ")
      .replace(/(^|\s)#.*/, "")
      .trim(),
  }));
}

/** The indexes that a file names, and those of the files that it includes. */
async function indexesOf({ path, text, tree }: DependencyFile): Promise<string[]> {
  const indexes: string[] = [];
  const paths = new Set([path]);
  for (const current of paths) {
    for (const { line } of linesOf(current === path ? text : ((await tree.text(current)) ?? ""))) {
      const [index, links, included] = [INDEX_OPTION, LINKS_OPTION, INCLUDE_OPTION].map(
        (option) => option.exec(line)?.[1],
      );
      if (index) indexes.push(index);
      if (links && isAddress(links)) indexes.push(links);
      if (included && paths.size < MAX_INCLUDED) paths.add(join(dirname(current), included));
    }
  }
  return indexes;
}

async function read(file: DependencyFile): Promise<Dependency[]> {
  const development = soundsLikeDevelopment(file.path.split("/").slice(-2).join("/"));
  const registry = firstPrivate(await indexesOf(file));
  return linesOf(file.text)
    .flatMap(({ line, anchor }) => parseLine(line, anchor) ?? [])
    .map((found) => ({ ...found, development, registry }));
}

const named = (extension: string): RegExp =>
  new RegExp(`(^(?=(.*/)?requirements/).*|(^|/)(?=[^/]*?(requirements|constraints))[^/]+)\\.${extension}$`, "i");

export const requirementsTxt: DependencyFormat = { ecosystem: "PyPI", path: named("(txt|lock)"), kind: "lock", read };
export const requirementsIn: DependencyFormat = { ecosystem: "PyPI", path: named("in"), kind: "manifest", read };
