/** Every scalar stays text, so that version 1.10 is not the number 1.1. */
export async function yamlDocuments<Shape>(text: string): Promise<Shape[]> {
  // Lockfiles run to megabytes, which js-yaml reads many times faster than the parser that settings use.
  const { loadAll, FAILSAFE_SCHEMA } = await import("js-yaml");
  return loadAll(text, null, { schema: FAILSAFE_SCHEMA }).filter(Boolean) as Shape[];
}
