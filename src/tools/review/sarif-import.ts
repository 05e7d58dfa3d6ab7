import { normalize } from "node:path/posix";
import { unescape as percentDecoded } from "node:querystring";
import type { FlowStep } from "../../contracts/findings.ts";
import { overlaps } from "../git/diff.ts";
import type { Tree } from "../git/tree.ts";
import { oncePer } from "../workspace.ts";
import { gradeOf } from "./sarif-grade.ts";
import { parseSarif, type SarifLocation, type SarifResult, type SarifRule, type SarifRun } from "./sarif-log.ts";
import type { ScanFinding, Scanner } from "./scanner.ts";

const MAX_TITLE = 200;
const MAX_FLOW_STEPS = 50;

/** The analyser may have run in another folder or on another machine: the longest ending that is a file wins. */
function pathOf(run: SarifRun, location: SarifLocation | undefined, tree: Tree): string | undefined {
  const artifact = location?.physicalLocation?.artifactLocation;
  const { uri = "", uriBaseId = "" } = { ...run.artifacts?.[artifact?.index ?? -1]?.location, ...artifact };
  const written = `${run.originalUriBaseIds?.[uriBaseId]?.uri ?? ""}${uri}`.replaceAll("\\", "/");
  for (const spelling of [percentDecoded(written), written]) {
    const segments = normalize(spelling).split("/");
    // A plain relative path is not shortened: `build/app.py` is not the repository's `app.py`.
    const tries = /^(\/|\w+:|\.\.\/)/.test(spelling) ? segments.length : 1;
    for (let skip = 0; skip < tries; skip++) {
      const path = segments.slice(skip).join("/");
      if (tree.files.has(path)) return path;
    }
  }
  return undefined;
}

const lineOf = (location: SarifLocation | undefined): number =>
  Math.max(location?.physicalLocation?.region?.startLine ?? 1, 1);

function flowOf(run: SarifRun, result: SarifResult, tree: Tree): FlowStep[] {
  const steps = result.codeFlows?.[0]?.threadFlows?.[0]?.locations ?? [];
  return steps.slice(0, MAX_FLOW_STEPS).flatMap(({ location }) => {
    const file = pathOf(run, location, tree);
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

function findingsOf(run: SarifRun, tree: Tree): ScanFinding[] {
  const tool = run.tool.driver.name || "sarif";
  const components = [run.tool.driver, ...(run.tool.extensions ?? [])];
  const rules = new Map(components.flatMap(({ rules = [] }) => rules.map((rule) => [rule.id, rule])));
  return (run.results ?? []).filter(isOpen).flatMap((result) => {
    const location = result.locations?.[0];
    const file = pathOf(run, location, tree);
    if (!file) return [];
    const id = result.ruleId ?? result.rule?.id ?? run.tool.driver.rules?.[result.ruleIndex ?? -1]?.id ?? "result";
    const rule = rules.get(id) ?? {};
    const grade = gradeOf(tool, id, rule, result);
    const secret = grade.category === "secret";
    const description = rule.shortDescription?.text ?? "";
    // An analyser's message about a secret often quotes it.
    const message = secret ? `a hard-coded secret (${id})` : (messageOf(result, rule) ?? (description || id));
    const titles = secret ? ["Hard-coded secret"] : [message.split("\n")[0], description];
    const flow = secret ? [] : flowOf(run, result, tree);
    return {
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
    const findings = findingsAt(workspace.head).filter(
      ({ file, line_start, line_end, flow = [], introduced }) =>
        (introduced && added.has(file)) ||
        isAdded(file, line_start, line_end) ||
        flow.some((step) => isAdded(step.file, step.line)),
    );
    return {
      findings: findings.map((finding) => ({ ...finding, introduced: true })),
      unchecked: failed.map(({ tool }) => ({
        path: ".",
        reason: `${name} says that ${tool.driver.name} did not finish`,
      })),
      limited: [],
    };
  };
}
