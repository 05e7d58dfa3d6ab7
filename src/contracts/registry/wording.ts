import { counted } from "../common/wording.ts";
import type { SchemaFault } from "./calls.ts";
import type { Discovery } from "./tools.ts";

export function faultsText(faults: SchemaFault[]): string {
  return faults.map(({ path, message }) => `${path || "the top level"} ${message}`).join("; ");
}

/** Empty when nothing was excluded. */
export function exclusionsText({ excluded: { gated, lowest_reliability, circuit_broken } }: Discovery): string {
  const parts = [
    gated > 0 && `${counted(gated, "gated version")} (lowest reliability ${lowest_reliability})`,
    circuit_broken > 0 && `${counted(circuit_broken, "version")} with a broken circuit`,
  ].filter(Boolean);
  return parts.length > 0 ? `Excluded: ${parts.join(" and ")}.` : "";
}
