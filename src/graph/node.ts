import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { messageOf } from "../contracts/common/errors.ts";
import { formatViolation, violationOf } from "../contracts/common/validate.ts";
import type { RunDocument, StageFailure } from "../contracts/decision/run-document.ts";
import { type AgentRun, newAgentRun } from "../contracts/review/model.ts";
import type { ToolContext } from "../tools/change/workspace.ts";
import { maskShapes } from "../tools/review/secrets/masker.ts";
import type { ModelRoles } from "./agents/index.ts";
import { masked, maskedOutput } from "./mask.ts";
import type { GraphPorts } from "./ports.ts";
import { STAGE_LIMIT_MS, type Stage, type StageState } from "./stage.ts";
import { CONTRACTS, type ContractName, type State, type Written } from "./state.ts";
import { TimeLimitError, withinLimit } from "./time-limit.ts";

export type GraphNode = (state: StageState, config: LangGraphRunnableConfig) => Promise<Partial<State>>;

const INTERNAL: ContractName[] = ["security_findings", "senior_summary", "quality_findings"];

class ContractError extends Error {}

function stamped(name: string, { writes }: Stage, { run_id }: State, payload: Written): Written {
  const contract = {
    ...payload,
    schema_version: "1",
    run_id,
    produced_by: name,
    produced_at: new Date().toISOString(),
  };
  const violation = violationOf(CONTRACTS[writes], contract);
  if (violation) throw new ContractError(`wrote a bad ${writes}: ${formatViolation(violation)}`);
  return contract;
}

/**
 * Makes a graph node of a stage. A throw, a timeout or a bad contract becomes a stage failure, and the run goes on.
 * The model's role comes after the tools, and whatever goes wrong with it is recorded, while their contract stands.
 */
export function nodeFor(name: string, stage: Stage, ports: GraphPorts, roles?: ModelRoles): GraphNode {
  const { workspace, environment } = ports;
  return async (state, { signal: stop }) => {
    const place = { stage: name, ...(state.shard && { shard: state.shard.shard }) };
    const contextWith = (signal: AbortSignal): ToolContext => ({
      workspace,
      environment,
      signal,
      event: state.event,
      inputs: state.inputs,
    });
    const agents: AgentRun[] = [];
    const hidden = <Value>(value: Value): Promise<Value> =>
      stage.runsCode
        ? maskedOutput({ workspace, inputs: state.inputs }, ports.executor, value)
        : masked(workspace, value);

    async function byTools(signal: AbortSignal): Promise<Written | null> {
      const payload = await stage.run(state, contextWith(signal), ports);
      return payload && stamped(name, stage, state, stage.pure ? payload : await hidden(payload));
    }
    async function record(run: AgentRun): Promise<void> {
      const agent = await masked(workspace, run);
      agents.push(agent);
      await ports.onProgress?.({ ...place, status: "started", agent }, {});
    }
    function withModel(contract: Written, model: ModelRoles): Promise<Written> {
      return withinLimit(STAGE_LIMIT_MS, stop, async (signal) => {
        const payload = await model(name, contract, state, contextWith(signal), record);
        return payload === contract ? contract : stamped(name, stage, state, await masked(workspace, payload));
      }).catch(async (error) => {
        stop?.throwIfAborted();
        const detail = `its part was dropped: ${messageOf(error)}`;
        await record({ ...newAgentRun(name, environment.model?.name ?? ""), status: "failed", detail });
        return contract;
      });
    }

    await ports.onProgress?.({ ...place, status: "started" }, {});
    const [started_at, clock] = [new Date().toISOString(), performance.now()];
    let contract: Written | null = null;
    let failure: StageFailure | undefined;
    try {
      contract = await withinLimit(
        ports.stageLimitsMs?.[name] ?? stage.timeLimitMs?.(state, ports) ?? STAGE_LIMIT_MS,
        stop,
        byTools,
      );
      if (contract && roles) contract = await withModel(contract, roles);
      const shortfall = contract && stage.shortfall?.(contract, state);
      if (shortfall) throw new Error(shortfall);
    } catch (error) {
      // The masker fails only when the diff cannot be read, and then no stage has seen a file.
      const message = await hidden(messageOf(error)).catch(() => maskShapes(messageOf(error)));
      const kind = error instanceof TimeLimitError ? "timeout" : error instanceof ContractError ? "contract" : "error";
      failure = { stage: name, kind, message };
    }
    stop?.throwIfAborted();

    const duration_ms = Math.round(performance.now() - clock);
    const update = contract ? { [stage.writes]: stage.writes === "security_findings" ? [contract] : contract } : {};
    const written: Partial<RunDocument> = INTERNAL.includes(stage.writes) ? {} : update;
    const outcome = failure
      ? ({ status: "failed", detail: failure.message } as const)
      : ({ status: "finished" } as const);
    await ports.onProgress?.({ ...place, ...outcome, duration_ms }, written);
    const usage = { ...place, started_at, duration_ms, ...(agents.length > 0 && { agents }) };
    return { ...update, stage_failures: failure ? [failure] : [], stage_usage: [usage] };
  };
}
