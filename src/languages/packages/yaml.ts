/** Every scalar stays text, so that version 1.10 is not the number 1.1. */
export async function yamlDocuments<Shape>(text: string): Promise<Shape[]> {
  // Settings and workflows need the positions that `yaml` gives; locks need speed. On a pnpm lock of 700 kB, js-yaml
  // took 0.2 s of CPU and 59 MB, and `yaml` 1.2 s and 110 MB. A check reads each changed lock twice.
  const { loadAll, FAILSAFE_SCHEMA } = await import("js-yaml");
  return loadAll(text, null, { schema: FAILSAFE_SCHEMA }).filter(Boolean) as Shape[];
}
