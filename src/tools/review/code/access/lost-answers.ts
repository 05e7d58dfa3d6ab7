import { lastSegment } from "../../../../analysis/ir.ts";
import type { Doubt } from "./facts/facts.ts";
import type { PlacedFault } from "./faults.ts";
import { asksPermission } from "./names.ts";
import type { Placed, Project } from "./project.ts";

/** Libraries' checks that only answer, and those of them that answer with a promise. */
const ANSWERS =
  /(^|\.)(has_perms?|check_password(_hash)?|checkpw|compareSync|isUserInRole|CompareHashAndPassword)$|^req\.isAuthenticated$/;
const PROMISES = /^bcrypt(js)?\.compare$/;

function whatIsLost({ callee, isTested, isAwaited }: Doubt, caller: Placed, project: Project): string | undefined {
  const targets = project.resolve(callee, caller);
  const all = (test: (target: Placed) => boolean): boolean => targets.length > 0 && targets.every(test);
  const isPromise = !isAwaited && (PROMISES.test(callee) || all(({ unit }) => unit.isAsync));
  if (isTested) return isPromise ? "is tested without await. A pending result is always true" : undefined;
  if (
    isPromise &&
    all(({ unit }) => unit.refuses && !unit.parameters.some((name) => /^(next|done|cb|callback)$/.test(name)))
  )
    return "is not awaited, so the code after it runs before it can refuse";
  // A function that only calls others may throw through them.
  const onlyAnswers = all((target) => target.unit.onlyAnswers && !project.reaches(target, ({ refuses }) => refuses));
  const isQuestion = asksPermission(lastSegment(callee)) && /^_?(can|is|has|may)/i.test(lastSegment(callee));
  return (targets.length === 0 ? ANSWERS.test(callee) : onlyAnswers && isQuestion)
    ? "only answers yes or no, and its answer is dropped"
    : undefined;
}

/** Checks whose answer nothing waits for or looks at. */
export function lostAnswers(project: Project, units: Placed[]): PlacedFault[] {
  return units.flatMap((caller) =>
    caller.unit.doubts.flatMap((doubt): PlacedFault[] => {
      const lost = whatIsLost(doubt, caller, project);
      if (!lost) return [];
      return [
        {
          rule: "auth-check-ineffective",
          file: caller.file,
          line: doubt.line,
          identity: `answer ${caller.unit.name} ${doubt.callee}`,
          severity: "high",
          explanation: `${doubt.callee} ${lost}.`,
          fix: lost.includes("await")
            ? `Await ${doubt.callee}.`
            : `Test what ${doubt.callee} returns, and refuse the request if it says no.`,
        },
      ];
    }),
  );
}
