import { counted } from "../../../contracts/common/wording.ts";
import type { FileNote, FlowStep } from "../../../contracts/review/findings.ts";
import { overlaps } from "../../../git/diff.ts";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import type { ScanFinding, Scanner } from "../scanner.ts";
import { gradeOf } from "./grade.ts";
import { parseSarif, type SarifLocation, type SarifResult, type SarifRule, type SarifRun } from "./log.ts";
import { type Placement, placePaths, writtenPath } from "./paths.ts";

const MAX_TITLE = 200;
const MAX_FLOW_STEPS = 50;

type Placer = (location: SarifLocation | undefined) => Placement;

/** A finding whose `file` is the path as the analyser wrote it, when that could not be placed. */
interface Imported {
  finding: ScanFinding;
  placement: Placement;
}

const lineOf = (location: SarifLocation | undefined): number =>
  Math.max(location?.physicalLocation?.region?.startLine ?? 1, 1);

function stepsOf({ codeFlows }: SarifResult): (SarifLocation | undefined)[] {
  return (codeFlows?.[0]?.threadFlows?.[0]?.locations ?? []).slice(0, MAX_FLOW_STEPS).map(({ location }) => location);
}

function flowOf(result: SarifResult, place: Placer): FlowStep[] {
  return stepsOf(result).flatMap((location) => {
    const { file } = place(location);
    return file ? [{ file, line: lineOf(location), note: location?.message?.text ?? "" }] : [];
  });
}

function messageOf({ message }: SarifResult, rule: SarifRule): string | undefined {
  const text = message?.text ?? rule.messageStrings?.[message?.id ?? ""]?.text ?? message?.markdown;
  return text?.replaceAll(/\{(\d+)\}/g, (whole, index: string) => message?.arguments?.[Number(index)] ?? whole);
}

function isOpen({ kind = "fail", baselineState, suppressions }: SarifResult): boolean {
  const suppressed = suppressions?.some(({ status = "accepted" }) => status === "accepted");
  return ["fail", "open", "review"].includes(kind) && baselineState !== "absent" && !suppressed;
}

function placerFor(run: SarifRun, tree: Tree): Placer {
  const locations = [
    ...(run.artifacts ?? []).map(({ location }) => ({ physicalLocation: { artifactLocation: location } })),
    ...(run.results ?? []).flatMap((result) => [result.locations?.[0], ...stepsOf(result)]),
  ];
  const placements = placePaths(
    locations.map((location) => writtenPath(run, location)),
    tree,
  );
  return (location) => placements.get(writtenPath(run, location)) ?? { candidates: [] };
}

function findingsOf(run: SarifRun, tree: Tree): Imported[] {
  const place = placerFor(run, tree);
  const tool = run.tool.driver.name || "sarif";
  const components = [run.tool.driver, ...(run.tool.extensions ?? [])];
  const rules = new Map(components.flatMap(({ rules = [] }) => rules.map((rule) => [rule.id, rule])));
  return (run.results ?? []).filter(isOpen).flatMap((result) => {
    const location = result.locations?.[0];
    const placement = place(location);
    const file = placement.file ?? writtenPath(run, location);
    if (!file) return [];
    const id = result.ruleId ?? result.rule?.id ?? run.tool.driver.rules?.[result.ruleIndex ?? -1]?.id ?? "result";
    const rule = rules.get(id) ?? {};
    const grade = gradeOf(tool, id, rule, result);
    const secret = grade.category === "secret";
    const description = rule.shortDescription?.text ?? "";
    // An analyser's message about a secret often quotes it.
    const message = secret ? `a hard-coded secret (${id})` : (messageOf(result, rule) ?? (description || id));
    const titles = secret ? ["Hard-coded secret"] : [message.split("\n")[0], description];
    const flow = secret ? [] : flowOf(result, place);
    const finding: ScanFinding = {
      ...grade,
      rule: `${tool.toLowerCase().replaceAll(/\s+/g, "-")}/${id}`,
      file,
      line_start: lineOf(location),
      line_end: Math.max(lineOf(location), location?.physicalLocation?.region?.endLine ?? 0),
      title: titles.find((text) => text && text.length <= MAX_TITLE) ?? id,
      explanation: `${tool} reports: ${message}`,
      fix_suggestion: rule.helpUri ? `See ${rule.helpUri}` : `See ${tool}'s documentation of ${id}.`,
      ...(flow.length > 0 && { flow }),
      tool,
      identity: message,
      introduced: result.baselineState === "new",
    };
    return { finding, placement };
  });
}

/**
 * Another analyser's SARIF for the head, as a scanner. A result counts when it, or a step of its flow, is on a line
 * that the change added. Throws an `InputError` at once for a file that is not SARIF.
 */
export function sarifScanner(name: string, text: string): Scanner {
  const runs = parseSarif(name, text);
  const findingsAt = oncePer((head: Tree) => runs.flatMap((run) => findingsOf(run, head)));
  const failed = runs.filter(({ invocations }) => invocations?.some((call) => call.executionSuccessful === false));

  return async ({ workspace }, files) => {
    const added = new Map(files.map((file) => [file.path, file.added]));
    const isAdded = (path: string, start: number, end?: number): boolean => overlaps(added.get(path) ?? [], start, end);
    const concerns = ({ line_start, line_end, introduced }: ScanFinding, path: string): boolean =>
      (introduced && added.has(path)) || isAdded(path, line_start, line_end);
    const findings: ScanFinding[] = [];
    const unchecked: FileNote[] = failed.map(({ tool }) => ({
      path: ".",
      reason: `${name} says that ${tool.driver.name} did not finish`,
    }));
    const strays: string[] = [];
    for (const { finding, placement } of findingsAt(workspace.head)) {
      const { file, flow = [] } = finding;
      if (placement.file) {
        const counts = concerns(finding, file) || flow.some((step) => isAdded(step.file, step.line));
        if (counts) findings.push({ ...finding, introduced: true });
      } else if (placement.candidates.length === 0) strays.push(file);
      else {
        const reason = `${name} has a result for ${file}, which may be this file or another: run the analyser at the top of the repository`;
        for (const path of placement.candidates) if (concerns(finding, path)) unchecked.push({ path, reason });
      }
    }
    const outside = `${name} has ${counted(strays.length, "result")} outside the repository's files, such as in ${strays[0]}`;
    return { findings, unchecked, limited: strays.length > 0 ? [{ path: ".", reason: outside }] : [] };
  };
}
