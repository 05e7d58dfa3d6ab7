import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../config/package.ts";

/** Only what the sample needs: a check copies all of a project's packages, and Sentinel's own are ten times as large. */
function copyOwnPackages(dir: string): void {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const selectors = Object.keys({ ...dependencies, ...devDependencies }).map((name) => `:root > [name="${name}"]`);
  const query = selectors.flatMap((selector) => [selector, `${selector} *`]).join(",");
  const found = execFileSync("npm", ["query", query], { cwd: packagePath(""), encoding: "utf8", maxBuffer: 2 ** 28 });
  const folders: string[] = JSON.parse(found).map(({ location }: { location: string }) => location);
  for (const folder of [...folders, "node_modules/.bin"])
    cpSync(packagePath(folder), join(dir, folder), { recursive: true, verbatimSymlinks: true, force: false });
}

/** A checkout of Sentinel has the sample's packages among its own; an installed copy has to fetch them. */
export function providePackages(dir: string): void {
  if (existsSync(packagePath("node_modules/sql.js"))) copyOwnPackages(dir);
  else
    execFileSync("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], {
      cwd: dir,
      stdio: ["ignore", 2, 2],
    });
}
