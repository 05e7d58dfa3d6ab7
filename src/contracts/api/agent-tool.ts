import type Type from "typebox";

export interface AgentCall {
  /** Aborts when the agent cancels the call or leaves. */
  signal: AbortSignal;
  /** Tells an agent that asked for progress what is happening. */
  progress(message: string): void;
}

/** A tool that an agent may call over MCP. */
export interface AgentTool<Input extends Type.TObject = Type.TObject> {
  name: string;
  description: string;
  /** Its validator is kept for as long as the process lives, so define it once and not for each request. */
  input: Input;
  /** It changes nothing, so a client need not ask its user first. */
  readOnly?: boolean;
  /** Gets arguments that fit `input`. The agent reads the result, or the message of an `InputError` or `ApiError`. */
  run(args: Type.Static<Input>, call: AgentCall): Promise<string | object>;
}

/** Types `run` from `input`. */
export function agentTool<Input extends Type.TObject>(tool: AgentTool<Input>): AgentTool {
  return tool as unknown as AgentTool;
}
