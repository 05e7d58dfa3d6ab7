import type { Identity } from "../../contracts/api/index.ts";
import { digestOf } from "../../contracts/common/digest.ts";
import { InputError } from "../../contracts/common/errors.ts";
import type { EvalsQueued, ToolManifest } from "../../contracts/registry/tools.ts";
import { transaction } from "../../db/connection/transaction.ts";
import { countOpenEvals, queueEval } from "../../db/registry/evals.ts";
import { findOtherCapability, insertTool, lockName, lockTool } from "../../db/registry/tools.ts";
import { objectionTo } from "./calls/endpoint.ts";
import { Refusal } from "./refusal.ts";
import { labelOf, ownerOf, type Registry, recordChange } from "./registry.ts";
import { faultsIn } from "./schemas/check.ts";

const FILE_NAME = /^\w[\w.-]{0,99}$/;
const MAX_WAITING_EVALS = 10;

async function checkManifest(registry: Registry, manifest: ToolManifest): Promise<void> {
  const { capability, endpoint, command, files = {} } = manifest;
  const suite = registry.suites.get(capability);
  if (!suite) {
    throw new InputError(
      `No suite tests ${capability}. The capabilities are ${[...registry.suites.keys()].join(", ")}. ` +
        `The operator can add suites/${capability}.yaml.`,
    );
  }
  if (!endpoint === !command) throw new InputError("A tool has either an endpoint or a command.");
  if (endpoint && manifest.files) throw new InputError("Only a command has files.");
  if (Object.keys(files).some((name) => !FILE_NAME.test(name))) {
    throw new InputError("A file's name may hold letters, digits, dots, dashes and underscores, and no folder.");
  }
  const forbidden = suite.commands_only ? `may not serve ${capability}, which takes only commands` : undefined;
  const objection = endpoint && (forbidden ?? objectionTo(registry, endpoint));
  if (objection) throw new Refusal("endpoint_not_allowed", `The endpoint ${objection}.`);
  for (const key of ["input_schema", "output_schema"] as const) await faultsIn(manifest[key], "null", key);
}

/** Adds a version, pending at reliability 0, and queues its evals. */
export async function pushTool(
  registry: Registry,
  manifest: ToolManifest,
  author: Identity,
  actor: string,
): Promise<EvalsQueued> {
  await checkManifest(registry, manifest);
  const { name } = manifest;
  return transaction(registry.db, async (tx) => {
    if ((await lockName(tx, name, ownerOf(author))) !== ownerOf(author)) {
      throw new Refusal("not_the_author", `The name ${name} belongs to another author.`);
    }
    const id = await insertTool(tx, manifest, author.name);
    if (id === undefined) {
      throw new Refusal(
        "version_exists",
        `${labelOf(manifest)} was pushed before. Give this one a new version, or have an admin evaluate it again.`,
      );
    }
    // Or a version could win its name's place in reviews by passing an easier suite.
    const other = await findOtherCapability(tx, manifest);
    if (other) {
      const message = `${labelOf(other)} is for ${other.capability}. Deprecate it first, or take another name.`;
      throw new Refusal("other_capability", message);
    }
    if ((await countOpenEvals(tx, name)) >= MAX_WAITING_EVALS) {
      const message = `${name} has ${MAX_WAITING_EVALS} eval runs waiting, which is the limit.`;
      throw new Refusal("registry_busy", message, { retry_after_seconds: 30 });
    }
    const [eval_id, tool] = [await queueEval(tx, id, "push"), await lockTool(tx, id)];
    await recordChange(tx, actor, "tool.pushed", tool, { digest: digestOf(manifest) });
    return { tool, eval_id };
  });
}
