import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Harness } from "./harness.ts";

export function digest(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 24);
}

/** Where one repository keeps what it has of `kind`. Nothing there is shared with another repository. */
export function cacheFolder({ environment, repoUrl }: Pick<Harness, "environment" | "repoUrl">, kind: string): string {
  return join(environment.cacheDir, kind, digest(repoUrl));
}
