export async function parseToml<Shape>(text: string): Promise<Shape> {
  const { parse } = await import("smol-toml");
  return parse(text) as Shape;
}

/** How Cargo, Poetry, PDM and uv all start a locked package. */
export function tomlAnchor({ name, version }: { name: string; version?: string }): string {
  return `name = "${name}"\nversion = "${version}"`;
}
