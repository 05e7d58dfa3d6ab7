import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../../contracts/common/shell-quote.ts";
import { upFrom } from "../../../git/paths.ts";
import { isVirtualenv, type Lender } from "./lender.ts";
import type { Packages } from "./setup-job.ts";

const USUAL_NAMES = [".venv", "venv", "env", ".env"];

/** The virtual environment in the project's folder or the nearest one above it. */
export function virtualenvNear({ root, entries }: Pick<Lender, "root" | "entries">, path: string): string | undefined {
  const places = upFrom(path).flatMap((folder) => [
    ...USUAL_NAMES.map((name) => join(folder, name)),
    ...entries.filter((entry) => join(entry, "..") === folder),
  ]);
  const folders = places.map((place) => join(root, place));
  return folders.find((folder) => isVirtualenv(folder) && existsSync(join(folder, "bin")));
}

export function withVirtualenv(packages: Packages, virtualenv: string | undefined): Packages {
  if (!virtualenv) return packages;
  const env = { ...packages.env, VIRTUAL_ENV: virtualenv, UV_PROJECT_ENVIRONMENT: virtualenv };
  return { ...packages, virtualenv, env, bins: [join(virtualenv, "bin"), ...packages.bins] };
}

/** A shell command that makes an environment in `$VIRTUAL_ENV` for `command` to install into. */
export function createVirtualenv(command: string, python = "python3"): string {
  // A plain `pip install` adds to what the machine has, such as pytest. Other installers need no pip, which is slow to add.
  const options = /(?<!uv |-)\bpip3? /.test(command) ? "--system-site-packages" : "--without-pip";
  return `${quote(python)} -m venv ${options} "$VIRTUAL_ENV"`;
}

const LAYER = `
import os, sys, venv
folder = os.environ["VIRTUAL_ENV"]
venv.create(folder, symlinks=True)
beneath = [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages")]
with open(os.path.join(folder, "lib", "python%d.%d" % sys.version_info[:2], "site-packages", "beneath.pth"), "w") as file:
    file.writelines("import site; site.addsitedir(%r)\\n" % entry for entry in beneath)
for name in ("pip", "pip3", "pytest"):
    path = os.path.join(folder, "bin", name)
    with open(path, "w") as file:
        file.write('#!/bin/sh\\nexec "$(dirname "$0")/python3" -m %s "$@"\\n' % name.rstrip("3"))
    os.chmod(path, 0o755)
`;

/** A shell command that makes an environment in `$VIRTUAL_ENV` which sees the current one's packages and takes all writes. */
export const LAYER_VIRTUALENV = `python3 -c ${quote(LAYER)}`;
