import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/config/package.ts";

/** Scripts that start Sentinel's own Jest, Mocha and Vitest. Links would have each run copy all of its packages. */
export function installRunners(dir: string) {
  const bin = join(dir, "node_modules/.bin");
  mkdirSync(bin, { recursive: true });
  for (const name of ["jest", "mocha", "vitest"]) {
    const script = `#!/bin/sh\nexec "${packagePath(`node_modules/.bin/${name}`)}" "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
}
