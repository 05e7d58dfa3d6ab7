import { listed } from "../../../../contracts/common/wording.ts";
import type { FileChange } from "../../../../git/diff.ts";
import { append } from "../../../../git/folders.ts";
import { linkerFor, sideOf } from "../../../../languages/linking/index.ts";
import { isTestPath } from "../../../../languages/roles.ts";
import { exclusionsOf } from "../../exclusions.ts";
import type { ScanFinding } from "../../scanner.ts";
import { type QualityCheck, qualityFinding, removesLine } from "../check.ts";
import type { Loss, Sides } from "./doubts.ts";
import { lossesIn } from "./losses.ts";

const SAMPLE = /^(bench(marks?)?|examples?|samples?|demos?|playground)\/|\.stories\.\w+$/;

function mayLoseName(file: FileChange): boolean {
  const { before, after, path } = file;
  const linker = linkerFor(path);
  return (
    before !== undefined &&
    (before.path !== after?.path || (linker !== undefined && removesLine(file, linker.mayDeclare)))
  );
}

/** The name that took a lost one's place, where the file lost one and gained one. */
async function successorOf({ base, head }: Sides, file: string, name: string): Promise<string | undefined> {
  const [had, has] = [(await base.linksOf(file))?.offers, (await head.linksOf(file))?.offers];
  if (!had || !has) return undefined;
  const [lost, gained] = [[...had].filter((each) => !has.has(each)), [...has].filter((each) => !had.has(each))];
  return lost.length === 1 && lost[0] === name && gained.length === 1 ? gained[0] : undefined;
}

/** One finding for all that a file lacks from one module. */
async function findingOf(sides: Sides, losses: Loss[]): Promise<ScanFinding> {
  const first = losses.find(({ use }) => !use.mild) ?? (losses[0] as Loss);
  const { user, use, file, name } = first;
  const names = [...new Set(losses.flatMap((loss) => loss.name ?? []))];
  const movedTo = sides.changes.find(
    ({ before, after }) => before?.path === file && after && after.path !== file,
  )?.path;
  const fate = sides.head.tree.files.has(file)
    ? undefined
    : movedTo
      ? `moves ${file} to ${movedTo}`
      : `deletes ${file}`;
  const successor = name && (await successorOf(sides, file, name));
  const spelled = listed(names.map((each) => (each === "default" ? "the default export" : `\`${each}\``)));
  const words = name
    ? {
        title: `This uses ${spelled}, which the change takes away`,
        explanation: `The change ${fate ?? `removes or renames it in ${file}`}, and nothing else supplies it here.`,
        fix_suggestion: successor
          ? `Use \`${successor}\`, which took its place, or keep \`${name}\` too.`
          : `Update this file, or keep ${spelled} in ${file}.`,
      }
    : {
        title: `This imports ${use.specifier}, which is no longer there`,
        explanation: `The change ${fate ?? `moves this file, so the import no longer leads to ${file}`}.`,
        fix_suggestion:
          fate && !movedTo ? `Remove the import and its uses, or keep ${file}.` : `Import it from ${movedTo ?? file}.`,
      };
  return qualityFinding("broken-import", {
    ...words,
    category: "breakage",
    // A broken test shows when it runs, and a sample does not ship.
    severity: use.mild || isTestPath(user) || SAMPLE.test(user) ? "medium" : "high",
    file: user,
    line_start: use.line,
    identity: file,
  });
}

/** A name or a file that the change removes or renames, while some file still uses it. */
export const checkImports: QualityCheck = async (context) => {
  const { workspace, inputs } = context;
  const changes = await workspace.changes();
  const suspects = changes.filter(mayLoseName);
  if (suspects.length === 0) return [];
  const sides = { base: await sideOf(workspace.base), head: await sideOf(workspace.head), changes };
  const exclusions = exclusionsOf(inputs.settings.exclude_globs);
  const groups = new Map<string, Loss[]>();
  for (const loss of await lossesIn(context, sides, suspects)) {
    if (!exclusions.path(loss.user))
      append(groups, `${loss.user}\0${loss.name ? loss.file : loss.use.specifier}`, loss);
  }
  const findings = await Promise.all([...groups.values()].map((losses) => findingOf(sides, losses)));
  return findings.sort((a, b) => Number(b.severity === "high") - Number(a.severity === "high"));
};
