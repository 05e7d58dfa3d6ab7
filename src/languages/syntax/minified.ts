import type { Outline } from "../language.ts";

const MIN_LIBRARY_SIZE = 16 * 1024;

/** A large minified file is taken for a library, like those under node_modules. */
export function isMinifiedLibrary(size: number, { minified, definitions }: Outline): boolean {
  if (!minified || size <= MIN_LIBRARY_SIZE) return false;
  // One long line of data makes any file look minified, but leaves its functions on lines of their own.
  return definitions.length > 2 * new Set(definitions.map(({ start }) => start)).size;
}
