import { InputError } from "../../contracts/common/errors.ts";

const STATUSES = {
  invalid_input: 400,
  not_the_author: 403,
  endpoint_not_allowed: 403,
  reliability_gate: 403,
  not_found: 404,
  version_exists: 409,
  other_capability: 409,
  tool_pending: 409,
  wrong_standing: 409,
  tool_deprecated: 410,
  registry_busy: 429,
  tool_failed: 502,
  circuit_broken: 503,
  no_sandbox: 503,
  tool_timeout: 504,
} as const;

/** The registry's "no", with the HTTP status that it stands for. */
export class Refusal extends InputError {
  readonly code: keyof typeof STATUSES;
  readonly status: (typeof STATUSES)[keyof typeof STATUSES];
  readonly details: Record<string, unknown>;

  constructor(code: keyof typeof STATUSES, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.status = STATUSES[code];
    this.details = details;
  }
}
