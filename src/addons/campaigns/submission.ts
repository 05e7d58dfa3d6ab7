import type { BodyOf, Draft } from "../../contracts/campaigns/entries.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { masked } from "../../graph/mask.ts";
import { oneLine } from "../../reporters/markdown-text.ts";
import { describeFile } from "../../tools/change/profile.ts";
import { scanSecrets } from "../../tools/review/secrets/index.ts";
import { type Attempt, attemptOf } from "./cheats/attempt.ts";
import { disguisedLeaks } from "./cheats/hiding.ts";
import { findCheats } from "./cheats/index.ts";
import { keepCommit, pinTree } from "./commits.ts";
import type { OpenLedger } from "./ledger.ts";
import type { TaskContext } from "./ports.ts";
import { SYSTEM } from "./rules.ts";

export const LONGEST_TITLE = 72;

export interface Submission {
  body: BodyOf<"run_request">;
  refusals: string[];
}

async function keysIn({ whole }: Attempt): Promise<{ file: string; line_start: number }[]> {
  const { findings } = await scanSecrets(whole, await whole.workspace.changes());
  return findings.filter(({ introduced, severity }) => introduced && severity === "critical");
}

/** Pins a tree and reads it for cheats. A commit that is refused, or that holds a key, is not stored. */
export async function prepareSubmission(context: TaskContext, tree: string, title: string): Promise<Submission> {
  const commit = await pinTree(context, tree, oneLine(title, LONGEST_TITLE));
  const attempt = await attemptOf(context, commit);
  if (attempt.charter.criterion.kind === "research" && attempt.edits.length === 0) {
    throw new InputError("The commit is the same as the baseline. Edit and commit first.");
  }
  const [{ refusals, flags }, keys] = await Promise.all([findCheats(attempt), keysIn(attempt)]);
  if (keys.length > 0 && refusals.length === 0) {
    const places = keys.map(({ file, line_start }) => `${file}:${line_start}`).join(", ");
    throw new InputError(`The commit still holds a secret, at ${places}. Read it from the environment instead.`);
  }
  const disguised = await disguisedLeaks(attempt);
  refusals.push(...disguised.map((path) => `It keeps the leaked key in ${path}.`));
  if (refusals.length === 0) await keepCommit(context, commit);

  const files = (await attempt.own.workspace.changes()).map(describeFile);
  // No masker knows a key in disguise.
  const shown = files.map((file) =>
    disguised.includes(file.path) ? { ...file, hunks: [], patch_elided: true } : file,
  );
  const body = { commit: refusals.length === 0 ? commit : null, files: shown, flags };
  return masked(attempt.held, await masked(attempt.own.workspace, { body, refusals }));
}

/** A refusal spends a submission, so that the checks cannot be probed for free. */
export async function appendSubmission(
  ledger: OpenLedger,
  request: Pick<Draft, "author" | "turn" | "summary" | "links">,
  { body, refusals }: Submission,
): Promise<number> {
  const seq = await ledger.append({ ...request, kind: "run_request", body });
  if (refusals.length === 0) return seq;
  await ledger.append({
    ...{ kind: "result", author: SYSTEM, summary: "Refused, and not run." },
    links: [{ relation: "reports", seq }],
    body: { outcome: "refused", details: refusals, flags: [], seconds: 0, jobs: [] },
  });
  return seq;
}

/** Keeps unfinished work for the agent's next turn, if it differs from the commit `kept` and holds no key. */
export async function keepDraft(context: TaskContext, tree: string, kept: string): Promise<string | null> {
  if ((await context.repo.scratchGit(["rev-parse", `${kept}^{tree}`])).toString().trim() === tree) return null;
  const commit = await pinTree(context, tree, "Work in progress");
  const attempt = await attemptOf(context, commit);
  const edited = new Set(attempt.edits.map(({ path }) => path));
  if ((await keysIn(attempt)).some(({ file }) => edited.has(file))) return null;
  if ((await disguisedLeaks(attempt)).length > 0) return null;
  await keepCommit(context, commit);
  return commit;
}
