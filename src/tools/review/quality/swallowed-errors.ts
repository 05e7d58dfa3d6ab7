import type { Tree } from "../../../git/tree.ts";
import { outlinesOf } from "../../../languages/outlines.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { ToolContext } from "../../change/workspace.ts";
import { markIntroduced } from "../introduced.ts";
import type { ScanFinding } from "../scanner.ts";
import { MAX_FILE_BYTES, type QualityCheck, qualityFinding } from "./check.ts";

async function swallowedErrors(context: ToolContext, tree: Tree, paths: string[]): Promise<ScanFinding[]> {
  return [...(await outlinesOf(context, tree, paths))].flatMap(([path, { emptyHandlers = [] }]) =>
    emptyHandlers.map(({ start, end }) =>
      qualityFinding("swallowed-error", {
        category: "error-handling",
        file: path,
        line_start: start,
        line_end: end,
        cwe: "CWE-390",
        title: "Every error is swallowed here",
        explanation: "The handler catches any failure and does nothing, so a bug in the guarded code goes unseen.",
        fix_suggestion: "Catch only the error that is expected, log it, or say in a comment why it is safe to ignore.",
        identity: "",
      }),
    ),
  );
}

export const checkSwallowedErrors: QualityCheck = async (context, files) => {
  const { base, head } = context.workspace;
  const code = files.filter(
    ({ path, before, after }) =>
      roleOf(path) === "code" && Math.max(before?.size ?? 0, after?.size ?? 0) <= MAX_FILE_BYTES,
  );
  const paths = (side: "before" | "after"): string[] => code.flatMap((file) => file[side]?.path ?? []);
  const after = await swallowedErrors(context, head, paths("after"));
  return after.length > 0 ? markIntroduced(code, await swallowedErrors(context, base, paths("before")), after) : [];
};
