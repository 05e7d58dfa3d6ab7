import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";
import type { PlainNode } from "../syntax/plain-tree.ts";

/** A place where a file relies on a module, or on a name in one. */
export interface Use {
  /** As an import writes it. Empty for what the file sees without one. */
  specifier: string;
  /** The name and its members, as far as they are written. Empty for the module itself. */
  path: string[];
  line: number;
  /** The program may run without it. */
  mild?: boolean;
}

/** What a file gives to other files, and takes from them. */
export interface Links {
  /** A member of a type is `Type.member`. */
  offers: Set<string>;
  /** Types with more members than they declare. "" is the file itself, where it may offer any name. */
  open: Set<string>;
  /** The modules or supertypes whose names it offers too. */
  passesOn: string[];
  uses: Use[];
  /** In Java, its own package and those that it imports whole. */
  packages?: string[];
}

/** One commit's files. */
export interface Side {
  tree: Tree;
  resolve: Resolver;
  textOf(path: string): Promise<string>;
  /** Nothing for a file that cannot be read in full. */
  linksOf(path: string): Promise<Links | undefined>;
  /** The files that lie in a folder itself. */
  filesIn(folder: string): string[];
}

export type Found =
  | { is: "there"; file: string }
  /** Without a `name`, the whole module is. */
  | { is: "missing"; name?: string }
  | { is: "unknown" };

export const UNKNOWN: Found = { is: "unknown" };

/** How one language's files refer to each other's names. Whatever it cannot be sure of is `unknown`. */
export interface Linker {
  /** Fits each line whose removal may take a name away. */
  mayDeclare: RegExp;
  /** Fits the text of each file that has `passesOn`. */
  mayPassOn?: RegExp;
  read(root: PlainNode): Links;
  find(side: Side, from: string, use: Use): Promise<Found>;
}

export const emptyLinks = (): Links => ({ offers: new Set(), open: new Set(), passesOn: [], uses: [] });

/** Looks for a name in a file, and in those whose names it passes on. `fileOf` gives nothing for an outside module. */
export async function findIn(
  side: Side,
  start: string,
  name: string,
  fileOf: (from: string, specifier: string) => string | undefined,
): Promise<Found> {
  const files = new Set<string | undefined>([start]);
  let isSure = true;
  for (const file of files) {
    const links = file ? await side.linksOf(file) : undefined;
    if (file && links?.offers.has(name)) return { is: "there", file };
    if (!links || links.open.has("")) isSure = false;
    if (file && links) for (const specifier of links.passesOn) files.add(fileOf(file, specifier));
  }
  return isSure ? { is: "missing", name } : UNKNOWN;
}
