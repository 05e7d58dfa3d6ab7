import { parseToml } from "../../packages/toml.ts";

export interface UvSettings {
  index?: { name?: string; url?: string; explicit?: boolean }[];
  "index-url"?: string;
  "extra-index-url"?: string[];
  "find-links"?: string[];
  pip?: UvSettings;
}

/** A folder of wheels is no registry. */
export const isAddress = (location: string): boolean => /^https?:/i.test(location);

/** The indexes that uv may ask for any package. */
export function uvIndexes(settings: UvSettings): string[] {
  return [
    (settings.index ?? []).flatMap(({ url, explicit }) => (explicit ? [] : (url ?? []))),
    settings["index-url"] ?? [],
    settings["extra-index-url"] ?? [],
    (settings["find-links"] ?? []).filter(isAddress),
    settings.pip ? uvIndexes(settings.pip) : [],
  ].flat();
}

export async function readUvToml(text: string): Promise<string[]> {
  return uvIndexes(await parseToml<UvSettings>(text));
}

/** PDM keeps its indexes in pyproject.toml, or in its own configuration, and never in its lock. */
export async function readPdmSources(text: string): Promise<string[]> {
  type Index = { url?: string };
  const { tool, pypi = {} } = await parseToml<{ tool?: { pdm?: { source?: Index[] } }; pypi?: Index }>(text);
  return [...(tool?.pdm?.source ?? []), pypi, ...Object.values<Index>(pypi as Record<string, Index>)].flatMap(
    ({ url }) => url ?? [],
  );
}

/** A value goes on over the indented lines below its key. */
export function readPipConf(text: string): string[] {
  const found: string[] = [];
  let key = "";
  for (const line of text.split(/[\r\n]/).map((raw) => raw.trim())) {
    if (/^[#;]/.test(line)) continue;
    const [, name, value = line] = /^([\w-]+)\s*[=:](?!\/\/)(.*)/.exec(line) ?? [];
    if (line.startsWith("[")) key = "";
    else if (name) key = name.toLowerCase().replaceAll("_", "-");
    const words = value.match(/\S+/g) ?? [];
    if (key.endsWith("index-url")) found.push(...words);
    else if (key === "find-links") found.push(...words.filter(isAddress));
  }
  return found;
}

/** The files in a project's folder that can name an index. */
export const PYTHON_SETTINGS: Record<string, (text: string) => string[] | Promise<string[]>> = {
  "uv.toml": readUvToml,
  "pip.conf": readPipConf,
  "pdm.toml": readPdmSources,
};
