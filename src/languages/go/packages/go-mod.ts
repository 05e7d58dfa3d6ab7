import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";

interface Directive {
  verb: string;
  words: string[];
  line: string;
}

function directives(text: string): Directive[] {
  const found: Directive[] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const [first, ...rest] = line.replace(/\/\/.*/, "").match(/=>|[()]|[^\s()"`]+/g) ?? [];
    if (first === undefined) continue;
    if (first === ")") block = undefined;
    else if (block) found.push({ verb: block, words: [first, ...rest], line });
    else if (rest[0] !== "(") found.push({ verb: first, words: rest, line });
    else if (rest[1] !== ")") block = first;
  }
  return found;
}

/** On a shared host the owner is the first folder; elsewhere it is the host. */
function ownerOf(module: string): string {
  return /^(github\.com|gitlab\.com|bitbucket\.org|dev\.azure\.com)\/[^/]+|^[^/]+/.exec(module)?.[0] ?? "";
}

/** From Go 1.17, go.mod lists every module of the build. Its `go` line is a floor, so the toolchain is left out. */
export const goMod: DependencyFormat = {
  ecosystem: "Go",
  path: /(^|\/)go\.mod$/,
  kind: "lock",
  read({ text }) {
    const all = directives(text);
    const having = (verb: string): Directive[] => all.filter((directive) => directive.verb === verb);
    const owner = ownerOf(having("module")[0]?.words[0] ?? "");
    const replacements = new Map(
      having("replace").map(({ words, line }) => {
        const arrow = words.indexOf("=>");
        return [words.slice(0, arrow).join(" "), { words: words.slice(arrow + 1), line }];
      }),
    );

    return having("require").map((required): Dependency => {
      const [module = "", wanted] = required.words;
      if (!wanted) throw new Error(`${module} is required without a version`);
      const { words, line } = replacements.get(`${module} ${wanted}`) ?? replacements.get(module) ?? required;
      const [name = "", version] = words;
      if (!version) return { name: module, version: wanted, anchor: line, skip: SKIP.local };
      const confidential = ownerOf(name) === owner ? "own" : undefined;
      return { name, version: version.replace(/^v/, ""), anchor: line, confidential };
    });
  },
};
