import { InputError } from "../contracts/common/errors.ts";
import type { Executor } from "../executors/executor.ts";
import type { ToolContext, Workspace } from "../tools/change/workspace.ts";
import { maskerOf, secretMasker } from "../tools/review/secrets/masker.ts";
import { looksRandom } from "../tools/review/secrets/randomness.ts";
import { committedSecrets, secretsOfVariable, usersSecrets } from "../tools/review/secrets/within-reach.ts";

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy of plain data with every secret masked, in whichever string it stands. */
export async function masked<Value>(workspace: Workspace, value: Value): Promise<Value> {
  return mapStrings(value, await secretMasker(workspace)) as Value;
}

/** The results of tests that passed quote nothing, unless a test is named for its input. */
function mayQuoteSecrets(value: unknown, json: string): boolean {
  const allPassed = typeof value === "object" && value && "cases" in value && !/"stack":|failure/.test(json);
  return !allPassed || (json.match(/[A-Za-z0-9]{10,}/g) ?? []).some(looksRandom);
}

/** As `masked`, for what tests and their setup printed: they can read more than the change holds. */
export async function maskedOutput<Value>(
  { workspace, inputs }: Pick<ToolContext, "workspace" | "inputs">,
  { usersOwn }: Pick<Executor, "usersOwn">,
  value: Value,
): Promise<Value> {
  if (!mayQuoteSecrets(value, JSON.stringify(value))) return masked(workspace, value);
  const texts: string[] = [];
  mapStrings(value, (text) => `${texts.push(text)}`);
  const output = texts.join("\n");
  const variables = inputs.settings.projects.flatMap(({ env = {} }) => Object.entries(env));
  const secrets = [
    ...(await committedSecrets(workspace, output)),
    ...variables.flatMap(([name, given]) => secretsOfVariable(name, `${given}`)),
    // Never a server's own: its tests cannot read them, and masking would confirm a guess.
    ...(usersOwn ? await usersSecrets(workspace, output) : []),
  ];
  return masked(workspace, mapStrings(value, maskerOf(workspace, secrets)) as Value);
}

/** For work that runs tests outside the graph: its error may quote what they printed. */
export function withMaskedError<Result>(
  context: Pick<ToolContext, "workspace" | "inputs">,
  executor: Pick<Executor, "usersOwn">,
  work: Promise<Result>,
): Promise<Result> {
  return work.catch(async (error) => {
    if (error instanceof InputError) error.message = await maskedOutput(context, executor, error.message);
    throw error;
  });
}
