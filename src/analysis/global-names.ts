import type { Program } from "./ir.ts";

export interface WithGlobals extends Program {
  /** The functions that other files may call with no import. */
  globals?: string[];
}

/** Each is listed among its file's methods, under this name. */
export const globalName = (name: string): string => `global ${name}`;
