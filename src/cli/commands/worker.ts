import type { Command } from "commander";
import type { ProcessFlags } from "../gateway/serve.ts";

export function register(program: Command): void {
  program
    .command("worker")
    .description("work the runs that gateways queue in DATABASE_URL; start as many as you need")
    .requiredOption("--allow <url-glob...>", "repositories that may be cloned, as on the gateway")
    .option("--port <port>", "serve /healthz, /readyz and, to a token, /metrics on this port")
    .option("--metrics-port <port>", "also serve /metrics on this port, with no token")
    .option("--host <host>", "address to listen on", "127.0.0.1")
    .option("--data-dir <dir>", "folder for mirrors and workspaces (default: ~/.local/share/sentinel)")
    .action(async (flags: ProcessFlags) => {
      const { serve } = await import("../gateway/serve.ts");
      await serve("worker", flags);
    });
}
