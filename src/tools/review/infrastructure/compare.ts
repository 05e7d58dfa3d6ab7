import { dirname } from "node:path/posix";
import { type FileChange, overlaps } from "../../../git/diff.ts";
import { append } from "../../../git/folders.ts";
import type { Workspace } from "../../change/workspace.ts";
import type { ScanResult } from "../scanner.ts";
import { documentFaults } from "./documents.ts";
import { findingOf, type Reported } from "./fault.ts";
import { isTerraform, mayBeInfrastructure } from "./paths.ts";
import { Side } from "./side.ts";

const RANKS = [0, 1, 2];
const rank = ({ forDevelopment, doubt }: Reported): number => (forDevelopment ? 0 : doubt ? 1 : 2);

/** One line may serve many instances and environments. The worst of them speaks for it. */
function distinct(faults: Reported[]): Reported[] {
  const ordered = faults.toSorted((a, b) => rank(a) - rank(b));
  const keyOf = ({ at, title, subject }: Reported): string => [at.file, at.line, title, subject].join("\0");
  return [...new Map(ordered.map((fault) => [keyOf(fault), fault])).values()];
}

/** The faults that the base lacks at their severity or a worse one. A resource that was only renamed keeps its faults. */
function introducedOf(files: FileChange[], before: Reported[], after: Reported[]): Set<Reported> {
  const added = new Map(files.map((file) => [file.path, file.added]));
  const touched = ({ at }: Reported): number => Number(overlaps(added.get(at.file) ?? [], at.line));
  const [gone, fresh] = [
    new Set(before),
    new Set(after.toSorted((a, b) => rank(b) - rank(a) || touched(a) - touched(b))),
  ];
  const keys: ((fault: Reported) => string)[] = [
    ({ title, subject, at }) => [title, subject, at.file].join("\0"),
    ({ title, at }) => [title, dirname(at.file)].join("\0"),
    ({ title }) => title,
  ];
  for (const keyOf of keys) {
    const olds = new Map<string, Reported[]>();
    for (const old of gone) append(olds, `${rank(old)} ${keyOf(old)}`, old);
    for (const fault of fresh) {
      const matches = RANKS.slice(rank(fault)).map((each) => olds.get(`${each} ${keyOf(fault)}`));
      const old = matches.find((list) => list?.length)?.pop();
      if (old && gone.delete(old)) fresh.delete(fault);
    }
  }
  return fresh;
}

export async function compareInfrastructure(workspace: Workspace, files: FileChange[]): Promise<ScanResult> {
  const [base, head] = [new Side(workspace.base), new Side(workspace.head)];
  const documentsOf = (end: "before" | "after"): string[] =>
    files.flatMap((file) => file[end]?.path ?? []).filter((path) => mayBeInfrastructure(path) && !isTerraform(path));
  const terraform = files.some(({ path, before }) => isTerraform(path) || isTerraform(before?.path ?? ""))
    ? await (await import("./terraform/index.ts")).terraformFaults(files, base, head)
    : { before: [], after: [] };
  const documents = await documentFaults(documentsOf("after"), head);
  const earlier = documents.length > 0 ? await documentFaults(documentsOf("before"), base) : [];

  const after = distinct([...terraform.after, ...documents]);
  const introduced = introducedOf(files, distinct([...terraform.before, ...earlier]), after);
  // A module's line is one finding, however many times the module is called.
  const ordered = after.toSorted((a, b) => Number(introduced.has(a)) - Number(introduced.has(b)) || rank(a) - rank(b));
  const shown = new Map(ordered.map((fault) => [[fault.at.file, fault.at.line, fault.title].join("\0"), fault]));
  const findings = [...shown.values()].map((fault) => ({ ...findingOf(fault), introduced: introduced.has(fault) }));
  const changed = new Set(files.map(({ path }) => path));
  const [unchecked = [], limited = []] = [head.unchecked, head.limited].map((notes) =>
    notes.filter(({ path }) => changed.has(path)),
  );
  return { findings, unchecked, limited };
}
