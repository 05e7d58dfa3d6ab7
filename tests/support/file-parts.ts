import { type FileParts, type Part, readParts } from "../../src/languages/syntax/file-parts.ts";

export async function partOf<Name extends Part>(part: Name, path: string, text: string): Promise<FileParts[Name]> {
  const result = (await readParts(path, text, part))[part];
  if ("failure" in result) throw new Error(result.failure);
  return result.value as FileParts[Name];
}
