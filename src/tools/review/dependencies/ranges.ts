import { SKIP } from "../../../languages/packages/dependency.ts";
import { ECOSYSTEM_NAMES } from "../../../languages/packages/ecosystems.ts";
import { isPublic } from "../../../languages/packages/public-hosts.ts";
import type { ToolContext } from "../../change/workspace.ts";
import type { Arrival } from "./changes.ts";
import type { Flaw } from "./flaws.ts";
import { lookUp } from "./lookup.ts";
import { isMalware } from "./osv/severity.ts";

const FLOOR = /^[\^~>=[ v]{0,4}(\d{1,9}(?:\.\d{1,9}){0,2})/;

/** The lowest version that a range names, in three parts. Most malware is so in every version, so any will do for `*`. */
function floorOf(range: string): string {
  const [major = "0", minor = "0", patch = "0"] = FLOOR.exec(range)?.[1]?.split(".") ?? [];
  return `${major}.${minor}.${patch}`;
}

/** A range with no lockfile does not say which flaws get installed, but it can name a malicious package. */
export async function malwareInRanges(context: ToolContext, arrivals: Arrival[]): Promise<Flaw[]> {
  const floors = arrivals
    .filter(({ dependency }) => dependency.skip === SKIP.range && isPublic(dependency.registry))
    .map(({ dependency }) => ({ dependency: { ...dependency, version: floorOf(dependency.version) }, earlier: [] }));
  const lookups = ECOSYSTEM_NAMES.map((name) =>
    lookUp(
      context,
      name,
      floors.filter(({ dependency }) => dependency.ecosystem === name),
    ),
  );
  return (await Promise.all(lookups)).flatMap(({ flaws }) => flaws.filter(({ advisories }) => isMalware(advisories)));
}
