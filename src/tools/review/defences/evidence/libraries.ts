import { type PatternTable, patternTable } from "../../../../analysis/engine/patterns.ts";
import { lastSegment } from "../../../../analysis/ir.ts";
import type { Entry, Library } from "../../../../analysis/library/schema.ts";
import { builtInLibraries } from "../../../../languages/libraries.ts";
import { oncePerText } from "../../../../languages/memo.ts";
import { modelFor } from "../../../../languages/models.ts";
import { isKind, type Kind } from "../kinds.ts";
import type { Step } from "../reading/steps.ts";
import { fullName } from "../reading/units.ts";

interface ListedDefence {
  against: Kind[] | "all";
  /** A team lists only what it means as a defence. */
  isTeams: boolean;
}

/** What the libraries' files, and a team's, say of a step. */
export interface Listings {
  defence(step: Step): ListedDefence | undefined;
  sinks(step: Step): Entry<"sinks">[];
}

interface Tables {
  aliases: PatternTable<string>;
  defences: PatternTable<ListedDefence>;
  access: PatternTable<ListedDefence>;
  sinks: PatternTable<Entry<"sinks">>;
}

function tablesOf(builtIn: Library[], team: Library[]): Tables {
  const rows = <Item>(read: (library: Library, isTeams: boolean) => [string, Item][] | undefined): PatternTable<Item> =>
    patternTable([...team, ...builtIn].flatMap((library) => read(library, team.includes(library)) ?? []));
  return {
    aliases: rows(({ aliases }) => aliases?.map(({ name, as }) => [name, as])),
    sinks: rows(({ sinks }) => sinks?.map((sink) => [sink.call, sink])),
    defences: rows(({ sanitisers = [], checks = [] }, isTeams) =>
      [...sanitisers, ...checks.map((check) => ({ ...check, clears: check.tests ?? check.asserts ?? [] }))]
        .filter(({ when }) => !when)
        .map(({ call, clears }) => [
          call,
          { against: clears === "all" ? clears : (clears as string[]).filter(isKind), isTeams },
        ]),
    ),
    access: rows(({ access_checks = [] }, isTeams) =>
      access_checks
        .flatMap((names) => names.split(/\s+/))
        .map((name) => [lastSegment(name).replace(/^@/, ""), { against: ["access"], isTeams }]),
    ),
  };
}

const MAX_PARTS = 12;

function namesOf({ form, node, name, unit, line }: Step, { aliases }: Tables): string[] {
  if (form === "store") return [`record.${name}=`];
  const full = fullName(unit, node.kind === "call" ? node.callee : node, line);
  const parts = full.split(".").slice(-MAX_PARTS);
  const aliased = parts.reduce((start, part) => {
    const [longer, call] = [`${start}${start && "."}${part.replace(/\(\)$/, "")}`, part.endsWith("()") ? "()" : ""];
    return aliases(longer + call)[0] ?? `${aliases(longer)[0] ?? longer}${call}`;
  }, "");
  // A team names its own function by its module, which an import may spell as a path.
  const spelling = unit.file.path.endsWith(".go") || unit.file.path.endsWith(".java") ? name : full;
  return [...new Set([full, aliased, spelling, full.replace(/^[./@~]+/, ""), full.slice(full.lastIndexOf("/") + 1)])];
}

export function listingsOf(team: Library[]): Listings {
  const inLanguage = oncePerText((id) =>
    tablesOf(
      builtInLibraries(id),
      team.filter(({ language }) => language === id),
    ),
  );
  const tablesFor = ({ unit }: Step): Tables => inLanguage(modelFor(unit.file.path)?.id ?? "");
  return {
    defence(step) {
      const tables = tablesFor(step);
      return namesOf(step, tables).flatMap(tables.defences)[0] ?? tables.access(lastSegment(step.name))[0];
    },
    sinks(step) {
      const tables = tablesFor(step);
      return namesOf(step, tables).flatMap(tables.sinks);
    },
  };
}
