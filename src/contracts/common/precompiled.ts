import type Type from "typebox";

/**
 * The validator that ajv made for this schema at build time. Compiling would take a quarter of a small check, so the
 * binary's bundle replaces this module with one that knows the schemas of a check; see scripts/validators.mjs.
 */
export function precompiled(_schema: Type.TSchema): ((value: unknown) => boolean) | undefined {
  return undefined;
}
