import type { DependencyFormat } from "../dependency.ts";
import { bunLock } from "./bun-lock.ts";
import { cargoLock, cargoToml } from "./cargo.ts";
import { goMod } from "./go-mod.ts";
import { gradleBuild, gradleCatalog, gradleLock } from "./gradle.ts";
import { npmLock } from "./npm-lock.ts";
import { packageJson } from "./package-json.ts";
import { pdmLock } from "./pdm-lock.ts";
import { pipfile, pipfileLock } from "./pipfile.ts";
import { pnpmLock } from "./pnpm-lock.ts";
import { poetryLock } from "./poetry-lock.ts";
import { pom } from "./pom.ts";
import { pylock } from "./pylock.ts";
import { pyproject } from "./pyproject.ts";
import { requirementsIn, requirementsTxt } from "./requirements.ts";
import { uvLock } from "./uv-lock.ts";
import { yarnLock } from "./yarn-lock.ts";

const FORMATS: DependencyFormat[] = [
  packageJson,
  npmLock,
  yarnLock,
  pnpmLock,
  bunLock,
  requirementsTxt,
  requirementsIn,
  pyproject,
  poetryLock,
  uvLock,
  pdmLock,
  pylock,
  pipfile,
  pipfileLock,
  goMod,
  pom,
  gradleLock,
  gradleBuild,
  gradleCatalog,
  cargoToml,
  cargoLock,
];

/** The manifest of a vendored package lists what its authors use, not what this project installs. */
const VENDORED = /(^|\/)(node_modules|vendor|site-packages)\//;

export const isVendored = (path: string): boolean => VENDORED.test(path);

export function formatFor(path: string): DependencyFormat | undefined {
  return isVendored(path) ? undefined : FORMATS.find((format) => format.path.test(path));
}
