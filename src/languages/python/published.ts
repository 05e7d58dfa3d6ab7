import { basename } from "node:path/posix";
import { folderOf, inFolder } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import { isSpecimenPath, isTestPath } from "../roles.ts";

const MANIFESTS = new Set(["pyproject.toml", "setup.py", "setup.cfg"]);
/** Applications have manifests too, but only a package that is meant for an index describes itself to one. */
const DESCRIBES_ITSELF =
  /\b(classifiers|keywords|project_urls|long_description|homepage|repository) {0,9}=|^\[project\.urls\]/im;
const IS_PRIVATE = /Private ::|^package(-mode)? {0,9}= {0,9}false|Intended Audience :: End Users/m;
const NOT_OFFERED = /(^|\/)(_(?!_init__\.py$)|(examples?|samples?|demos?|scripts?|benchmarks?|migrations|docs?)\/)/;

const plain = (name: string): string => name.toLowerCase().replace(/[-.]/g, "_");

/** Whether `path`, from a project's folder, is a public module of a package there, or the project's one module. */
function isPublicModule(path: string, isPackage: (folder: string) => boolean, manifest: string): boolean {
  const [, root = "", inside = ""] = /^(src\/|lib\/)?(.*)$/s.exec(path) ?? [];
  if (NOT_OFFERED.test(inside)) return false;
  const [top = ""] = inside.split("/");
  const name = /\bname {0,9}= {0,9}["']?([\w.-]+)/.exec(manifest)?.[1] ?? "";
  return isPackage(root + top) || plain(top.replace(/\.py$/, "")) === plain(name);
}

/** The public modules of each project that is published as a package. A Django site is an application. */
export async function publishedModules(tree: Tree): Promise<Set<string>> {
  const paths = [...tree.files.keys()].filter((path) => !isTestPath(path) && !isSpecimenPath(path));
  const manifests = new Map<string, string>();
  for await (const [{ path }, text] of tree.texts(paths.filter((each) => MANIFESTS.has(basename(each)))))
    manifests.set(folderOf(path), `${manifests.get(folderOf(path)) ?? ""}${text}\n`);

  const published = new Set<string>();
  for (const [project, manifest] of manifests) {
    const has = (path: string): boolean => tree.files.has(inFolder(project, path));
    const isSite = has("manage.py") || has("src/manage.py");
    if (isSite || NOT_OFFERED.test(`${project}/`) || !DESCRIBES_ITSELF.test(manifest) || IS_PRIVATE.test(manifest))
      continue;
    const prefix = project && `${project}/`;
    const isPackage = (folder: string): boolean => has(`${folder}/__init__.py`);
    for (const path of paths)
      if (
        path.endsWith(".py") &&
        path.startsWith(prefix) &&
        isPublicModule(path.slice(prefix.length), isPackage, manifest)
      )
        published.add(path);
  }
  return published;
}
