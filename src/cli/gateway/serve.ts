import { readEnvironment } from "../../config/environment.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { giveWay } from "../../gateway/priority.ts";
import { type Duty, startGateway } from "../../gateway/start.ts";
import { readOperatorRules } from "../../tools/review/team/read.ts";

export interface ProcessFlags {
  port?: string;
  metricsPort?: string;
  host: string;
  dataDir?: string;
  allow?: string[];
}

const GATEWAY_VARIABLE = /^(GW_|SENTINEL_TOKEN$|DATABASE_URL$)/;

/** Resolves on SIGINT or SIGTERM. A second one ends the process at once. */
function askedToStop(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}

function readPort(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InputError(`${flag} must be from 0 to 65535.`);
}

export async function serve(duty: Duty, flags: ProcessFlags): Promise<void> {
  const [port, metricsPort] = [readPort("--port", flags.port), readPort("--metrics-port", flags.metricsPort)];
  const env = { ...process.env };
  const [fault] = (await readOperatorRules(readEnvironment(env).configDir)).faults;
  if (fault) throw new InputError(fault.message);
  if (duty === "worker") giveWay(env);
  // No child process inherits the gateway's credentials.
  for (const name of Object.keys(env)) if (GATEWAY_VARIABLE.test(name)) delete process.env[name];

  const { url, metricsUrl, gateway, drain } = await startGateway({ ...flags, duty, port, metricsPort, env });
  const { log, config, executor } = gateway;
  // A branch of a run that was stopped may still fail afterwards; that must not end the other runs.
  process.on("unhandledRejection", (error) => log.error({ error }, "A promise was rejected with nobody waiting."));
  const stopped = askedToStop();
  log.info(
    {
      url,
      metrics_url: metricsUrl || undefined,
      duty,
      database: config.databaseUrl ? "server" : "embedded",
      runner: executor.name,
    },
    "Started.",
  );
  if (!flags.allow) log.warn("No --allow was given, so every event will be refused.");
  console.log(url ? `Sentinel is listening on ${url}` : "Sentinel is waiting for runs.");

  await stopped;
  log.info("Stopping.");
  await drain();
}
