import type { Library } from "../../../analysis/library/schema.ts";
import { WEAKNESSES, type WeaknessId } from "../../../analysis/weaknesses.ts";
import type { RuleHelp } from "../../../contracts/review/rules.ts";

/** Files by the name that the reference gives them. */
type Named = [name: string, library: Library][];

/** The first that is a handler's body and uses its input, so that adding examples seldom changes it; else the shortest. */
function exampleOf(key: string, libraries: Library[]): RuleHelp["example"] {
  const all = libraries.flatMap(({ language, examples }) =>
    (examples?.[key]?.fires ?? []).map((code) => ({ syntax: language, code: code.trim() })),
  );
  const bodies = all.filter(({ code }) => !code.startsWith("--- "));
  const shortest = all.toSorted((a, b) => a.code.length - b.code.length)[0];
  const chosen = bodies.find(({ code }) => /\bvalue\b/.test(code)) ?? bodies[0] ?? shortest;
  const isOneFile = chosen?.code.match(/^--- /gm)?.length === 1;
  return chosen && isOneFile ? { ...chosen, code: chosen.code.replace(/^--- .*\n/, "") } : chosen;
}

function ruleOf(language: string, weakness: WeaknessId, files: Named): RuleHelp[] {
  const hasSink = ({ sinks = [] }: Library): boolean => sinks.some((sink) => sink.weakness === weakness);
  const rank = (library: Library): number => (library.library === "standard" ? 0 : hasSink(library) ? 1 : 2);
  const libraries = files.map(([, library]) => library).sort((a, b) => rank(a) - rank(b));
  const isKnown = libraries.some((library) => hasSink(library) || library.examples?.[weakness]?.fires);
  if (!isKnown || weakness === "banned-call") return [];
  const { title, severity, cwe, hazard, harm } = WEAKNESSES[weakness];
  return [
    {
      id: `${language}/${weakness}`,
      title,
      severity,
      cwe: `CWE-${cwe}`,
      meaning: hazard && !weakness.startsWith("weak-") ? `Input reaches ${harm}.` : `${harm}.`,
      example: exampleOf(weakness, libraries),
      remedy: libraries.map(({ fixes }) => fixes?.[weakness]).find(Boolean) ?? "",
      libraries: files.flatMap(([name, library]) => (hasSink(library) ? name : [])),
    },
  ];
}

/** A rule for each weakness that the files know in each language. */
export function weaknessRules(files: Named): RuleHelp[] {
  const languages = [...new Set(files.map(([, { language }]) => language))];
  return (Object.keys(WEAKNESSES) as WeaknessId[]).flatMap((weakness) =>
    languages.flatMap((id) =>
      ruleOf(
        id,
        weakness,
        files.filter(([, { language }]) => language === id),
      ),
    ),
  );
}

export function bannedCallRules(files: Named): RuleHelp[] {
  const { title, cwe, severity: usual } = WEAKNESSES["banned-call"];
  return files.flatMap(([name, library]) =>
    (library.banned ?? []).map(({ id, call, when, message, severity = usual }) => ({
      id: `team/${id}`,
      title,
      severity,
      cwe: `CWE-${cwe}`,
      meaning: `Your team's rules do not allow ${when ? "some calls" : "a call"} of ${call.trim().split(/\s+/).join(" or ")}.`,
      example: exampleOf(id, [library]),
      remedy: message,
      libraries: [name],
    })),
  );
}
