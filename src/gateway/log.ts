import { type Logger, pino } from "pino";
import { InputError, messageOf } from "../contracts/common/errors.ts";
import { withoutParameters } from "../db/connection/transaction.ts";
import { maskShapes } from "../tools/review/secrets/masker.ts";

const LEVELS = ["debug", "info", "warn", "error", "silent"];

export function causeOf(error: unknown): string {
  const cause = withoutParameters(error);
  return maskShapes(messageOf(cause instanceof AggregateError ? cause.errors[0] : cause));
}

/** One JSON object a line, on stderr. Callers log chosen fields, never a header, a body or a query string. */
export function createLog(env: NodeJS.ProcessEnv): Logger {
  const level = env.GW_LOG_LEVEL?.trim().toLowerCase() || "info";
  if (!LEVELS.includes(level)) throw new InputError(`GW_LOG_LEVEL must be one of ${LEVELS.join(", ")}.`);
  const options = {
    level,
    base: undefined,
    messageKey: "message",
    timestamp: (): string => `,"ts":"${new Date().toISOString()}"`,
    formatters: { level: (label: string) => ({ level: label }) },
    serializers: { error: causeOf },
  };
  return pino(options, process.stderr);
}
