export interface PackageJson {
  [field: string]: unknown;
  scripts: Record<string, string>;
  /** The names of its dependencies of every kind. */
  uses: string[];
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

/** A manifest that is missing or does not parse names nothing; the runner will say what is wrong with it. */
export function readPackageJson(text = "{}"): PackageJson {
  let fields: Record<string, unknown> = {};
  try {
    fields = Object.fromEntries(entriesOf(JSON.parse(text)));
  } catch {
    // See above.
  }
  const kinds = [fields.dependencies, fields.devDependencies, fields.peerDependencies, fields.optionalDependencies];
  return {
    ...fields,
    scripts: Object.fromEntries(entriesOf(fields.scripts).map(([name, script]) => [name, String(script)])),
    uses: kinds.flatMap(entriesOf).map(([name]) => name),
  };
}
