import type { Logger } from "pino";
import { readSwitch } from "../../config/environment.ts";
import { InputError } from "../../contracts/common/errors.ts";
import type { Span, Tracing } from "./tracing.ts";

const UNTRACED: Span = { describe() {} };
const OFF: Tracing = {
  within: (_name, _start, work) => work(UNTRACED),
  record() {},
  traceparent: () => undefined,
  close: async () => {},
};

/** Off, with nothing loaded, unless the operator names a collector. */
export async function openTracing(env: NodeJS.ProcessEnv, log: Logger): Promise<Tracing> {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim().replace(/(?<!\/)\/+$/, "");
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() || (base && `${base}/v1/traces`);
  if (!url || readSwitch(env, "OTEL_SDK_DISABLED")) return OFF;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new InputError("OTEL_EXPORTER_OTLP_ENDPOINT must be a collector's HTTP URL, such as http://localhost:4318.");
  }
  return (await import("./otlp.ts")).otlpTracing(url, env.OTEL_SERVICE_NAME?.trim() || "sentinel", log);
}
