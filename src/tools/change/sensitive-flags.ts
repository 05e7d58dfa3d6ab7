import { normalize } from "node:path/posix";
import { lastSegment } from "../../analysis/ir.ts";
import { pathMatcher } from "../../config/globs.ts";
import type { SensitiveFlag } from "../../contracts/change/change-profile.ts";
import type { SensitiveRule } from "../../contracts/settings/settings.ts";
import { foldersAbove, inFolder } from "../../git/folders.ts";
import { roleOf } from "../../languages/roles.ts";
import { definitionsAt, type OutlinedChange } from "./functions.ts";
import { publicApiChanges } from "./public-api.ts";
import type { ToolContext } from "./workspace.ts";

/** Whole folder names, or a file's name up to its first dot: `auth.service.ts` matches, `author.py` does not. */
const SENSITIVE_SEGMENTS: Record<string, string[]> = {
  auth: [
    "auth",
    "authn",
    "authz",
    "authentication",
    "authorization",
    "authorisation",
    "login",
    "oauth",
    "oauth2",
    "permissions",
    "rbac",
    "sso",
  ],
  payments: ["payment", "payments", "billing", "invoicing", "payouts", "refunds"],
  data_deletion: ["deletion", "data_deletion", "data-deletion", "erasure", "purge", "retention"],
  migration: ["migration", "migrations", "migrate", "alembic"],
};
const PROJECT_FILES = ["package.json", "pyproject.toml", "setup.py", "go.mod", "pom.xml", "build.gradle", "Cargo.toml"];

const namesOf = ({ before, after }: OutlinedChange): string[] => [before, after].flatMap((entry) => entry?.path ?? []);

/** A service kept in `services/payments/` is not all payment code: only what lies below its root counts. */
function segmentsBelowProject({ workspace, inputs }: ToolContext, path: string): string[] {
  const isProject = (folder: string): boolean =>
    inputs.settings.projects.some((project) => normalize(`${project.path}/`) === `${folder}/`) ||
    // At the base, or a change could shed a flag by adding a manifest beside its file.
    PROJECT_FILES.some((name) =>
      (inputs.mode === "audit" ? workspace.head : workspace.base).files.has(inFolder(folder, name)),
    );
  const root = foldersAbove(path).find(isProject) ?? "";
  return path
    .slice(root ? root.length + 1 : 0)
    .toLowerCase()
    .replace(/(^|\/)([^/.]*)\.[^/]*$/, "$1$2")
    .split("/");
}

function ruleMatcher({ path_globs = [], symbol_regexes = [] }: SensitiveRule): (change: OutlinedChange) => boolean {
  const inPath = pathMatcher(path_globs);
  const symbols = symbol_regexes.map((source) => new RegExp(source));
  const touchesSymbol = (change: OutlinedChange): boolean =>
    [...definitionsAt(change.outlineBefore, change.removed), ...definitionsAt(change.outlineAfter, change.added)].some(
      ({ name }) => symbols.some((symbol) => symbol.test(name) || symbol.test(lastSegment(name))),
    );
  return (change) =>
    namesOf(change).some((path) => inPath(path)) ||
    (symbols.length > 0 && roleOf(change.path) !== "test" && touchesSymbol(change));
}

export function sensitiveFlags(context: ToolContext, changes: OutlinedChange[]): SensitiveFlag[] {
  const segments = changes.map((change) =>
    namesOf(change).flatMap((path) => (roleOf(path) === "code" ? segmentsBelowProject(context, path) : [])),
  );
  const pathsOf = (matching: OutlinedChange[]): string[] => matching.map(({ path }) => path);
  const api = publicApiChanges(changes);
  return [
    ...Object.entries(SENSITIVE_SEGMENTS).map(([flag, names]) => ({
      flag,
      matched_by: `path/${flag}`,
      files: pathsOf(changes.filter((_, index) => segments[index]?.some((segment) => names.includes(segment)))),
    })),
    { flag: "public_api", matched_by: "api/route", files: api.routes },
    { flag: "public_api", matched_by: "api/signature", files: api.signatures },
    ...context.inputs.settings.sensitive_rules.map((rule, index) => ({
      flag: rule.flag.toLowerCase(),
      matched_by: `sensitive_rules/${index}`,
      files: pathsOf(changes.filter(ruleMatcher(rule))),
    })),
  ].filter(({ files }) => files.length > 0);
}
