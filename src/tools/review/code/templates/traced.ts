// The engine's flows that end in a template.
import type { Hit } from "../../../../analysis/engine/hits.ts";
import { EXPOSURES } from "../../../../analysis/template.ts";
import { WEAKNESSES } from "../../../../analysis/weaknesses.ts";
import { modelFor } from "../../../../languages/models.ts";
import { isTemplatePath } from "../../../../languages/templates/files.ts";
import type { ScanFinding } from "../../scanner.ts";
import { TEMPLATE_RULE } from "./untraced.ts";

const HEADER = /header|META|referr?er/i;

/** No stranger can make a visitor's browser send a `javascript:` address in a header. */
export const isFeasible = ({ name, input }: Hit): boolean =>
  name !== "template.url" || input?.kind !== "remote" || !HEADER.test(input.id);

/** A flow that ends in a template is explained by its place there. Any other sink in one has its caller's rule. */
export function asTemplateFinding(finding: ScanFinding, { name, file, root, rule }: Hit): ScanFinding {
  const [, harm] = Object.entries(EXPOSURES).find(([exposure]) => name === `template.${exposure}`) ?? [];
  if (!harm)
    return file !== root && isTemplatePath(file) && !rule.ban
      ? { ...finding, rule: `${modelFor(root)?.id}/${rule.weakness}` }
      : finding;
  const explained = <Told extends Pick<ScanFinding, "explanation">>(told: Told): Told => ({
    ...told,
    explanation: told.explanation.replace(WEAKNESSES.xss.harm, harm),
  });
  const inflows = finding.inflows && {
    ...finding.inflows,
    flows: finding.inflows.flows.map((flow) => ({ ...flow, account: explained(flow.account) })),
  };
  return { ...explained(finding), rule: TEMPLATE_RULE, inflows };
}

const isSure = ({ introduced, severity }: ScanFinding): boolean => introduced && severity === "high";

/** One finding for a line. A traced flow tells more, unless only the template shows that the line is new and harmful. */
export function withUntraced(traced: ScanFinding[], untraced: ScanFinding[]): Set<ScanFinding> {
  const placeOf = ({ rule, file, line_start }: ScanFinding): string => `${rule} ${file} ${line_start}`;
  const byPlace = new Map(traced.map((finding) => [placeOf(finding), finding]));
  const kept = new Set(traced);
  for (const finding of untraced) {
    const twin = byPlace.get(placeOf(finding));
    if (twin && (isSure(twin) || !isSure(finding))) continue;
    if (twin) kept.delete(twin);
    kept.add({ ...finding, flow: finding.flow ?? twin?.flow });
  }
  return kept;
}
