import { basename, dirname, join } from "node:path/posix";
import { append } from "../../../git/folders.ts";
import { oncePer } from "../../../git/once-per.ts";
import { upFrom } from "../../../git/paths.ts";
import type { Tree } from "../../../git/tree.ts";
import { CEILING, policyFaults, WEBSITE_NAME } from "./checks/policies.ts";
import { composeFaults } from "./compose.ts";
import { about, type Reported } from "./fault.ts";
import { overlaid, render } from "./helm.ts";
import { manifestFaults, valuesFaults } from "./kubernetes.ts";
import { holdsDevelopmentContainers, isDockerfile, isForDevelopment } from "./paths.ts";
import type { Side } from "./side.ts";
import { UNKNOWN, type Value } from "./value.ts";
import { readYaml, splitDocuments } from "./yaml.ts";

/** A document with none of these words has no fault, and is not parsed. */
const TELLING = /privileged|cap_add|capabilities|hostPath|\.sock|LoadBalancer|cluster-admin|verbs|curl|wget/i;
const CHART_VALUES = /(^|[/._-])values([/._-]|$)/i;

/** The folder of the chart that a template or a file of values belongs to. */
const chartOf = (path: string, { files }: Tree): string | undefined =>
  upFrom(dirname(path)).find((folder) => files.has(join(folder, "Chart.yaml")));

const isTemplateOf = (chart: string, path: string): boolean => path.startsWith(join(chart, "templates/"));

const isChartValues = (path: string, tree: Tree): boolean =>
  CHART_VALUES.test(basename(path)) && /\.ya?ml$/.test(path) && chartOf(path, tree) === dirname(path);

/** Each chart's files of values. */
const valuesByChart = oncePer((tree: Tree) => {
  const files = new Map<string, string[]>();
  for (const path of tree.files.keys()) if (isChartValues(path, tree)) append(files, dirname(path), path);
  return files;
});

/** A chart's templates mean something else once its values change. */
function withTemplates(paths: string[], tree: Tree): string[] {
  const charts = new Set(paths.filter((path) => isChartValues(path, tree)).map((path) => dirname(path)));
  const isAffected = (path: string): boolean =>
    /(^|\/)templates\//.test(path) && /\.ya?ml$/.test(path) && charts.has(chartOf(path, tree) ?? "");
  return [...new Set([...paths, ...(charts.size > 0 ? [...tree.files.keys()].filter(isAffected) : [])])];
}

function documentsOf(file: string, text: string, side: Side, isWanted: (text: string) => boolean): Value[] {
  return splitDocuments(text)
    .filter((document) => isWanted(document.text))
    .map((document) => {
      const { value, isValid } = readYaml(document.text, { file, line: document.line });
      if (!isValid) side.limit(file, "not valid YAML: the infrastructure rules read it as far as it parses");
      return value;
    });
}

const isManifest = (text: string): boolean =>
  /^[ "]{0,9}apiVersion"?:|^\{ ?"/m.test(text) && /\bkind"?:/.test(text) && text.includes("apiVersion");

function manifestsIn(file: string, text: string, side: Side): Reported[] {
  const isWanted = (part: string): boolean => TELLING.test(part) && !/^kind: CustomResourceDefinition/m.test(part);
  return documentsOf(file, text, side, isWanted).flatMap(manifestFaults);
}

/** Checks a template under the chart's own values, and under each file beside them that overrides those. */
async function templateFaults(file: string, text: string, chart: string, side: Side): Promise<Reported[]> {
  const own = join(chart, "values.yaml");
  const overrides = (valuesByChart(side.tree).get(chart) ?? []).filter(
    (path) => path !== own && !isForDevelopment(path),
  );
  const defaults = await side.chartValues(own);
  const choices = [defaults];
  for (const path of overrides) choices.push(overlaid(defaults, await side.chartValues(path)));
  const doubt = "It stands under a condition that the chart's values do not settle.";
  return choices.flatMap((values) => {
    const { text: filled, doubtful } = render(text, values);
    return manifestsIn(file, filled, side).map((fault) => (doubtful.has(fault.at.line) ? { ...fault, doubt } : fault));
  });
}

async function containersIn(file: string, text: string, side: Side): Promise<Reported[]> {
  if (isDockerfile(file)) return (await import("./dockerfile.ts")).dockerfileFaults(file, text);
  const chart = chartOf(file, side.tree);
  if (chart && isTemplateOf(chart, file)) {
    return TELLING.test(text) || /^kind: Service$/m.test(text) ? templateFaults(file, text, chart, side) : [];
  }
  if (isManifest(text)) return manifestsIn(file, text, side);
  if (!/\.ya?ml/i.test(file)) return [];
  if (CHART_VALUES.test(file) || chart === dirname(file)) {
    const name = `${basename(dirname(file))}-${basename(file)}`;
    const documents = documentsOf(file, text, side, (part) => TELLING.test(part));
    return documents.flatMap((values) => about("the chart's values", valuesFaults(values, name)));
  }
  const isCompose = /^["']?services["']?:/m.test(text) && (/compose|stack/i.test(file) || /^ {1,9}image:/m.test(text));
  return isCompose ? documentsOf(file, text, side, () => true).flatMap(composeFaults) : [];
}

function policiesIn(file: string, text: string): Reported[] {
  if (CEILING.test(file)) return [];
  const { value } = readYaml(text.replaceAll(/\$\{[^{}\n]{1,200}\}/g, UNKNOWN), { file, line: 1 });
  const faults = policyFaults(value, (bucket) => WEBSITE_NAME.test(`${bucket} ${basename(file)}`));
  return about("the policy", faults, isForDevelopment(file));
}

/** Checks the Dockerfiles, manifests, charts, Compose files and policies among `paths`. */
export async function documentFaults(paths: string[], side: Side): Promise<Reported[]> {
  const faults: Reported[][] = [];
  for await (const [file, text] of side.eachText(withTemplates(paths, side.tree))) {
    const read = async (): Promise<Reported[]> => {
      if (/^\s{0,99}\{/.test(text) && /"Statement" ?:/.test(text)) return policiesIn(file, text);
      const found = await containersIn(file, text, side);
      return holdsDevelopmentContainers(file) ? found.map((fault) => ({ ...fault, forDevelopment: true })) : found;
    };
    faults.push((await side.attempt(file, read)) ?? []);
  }
  return faults.flat();
}
