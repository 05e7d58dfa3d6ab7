import type { Command } from "commander";
import type { ProcessFlags } from "../gateway/serve.ts";

export function register(program: Command): void {
  program
    .command("serve")
    .description("run the gateway: the HTTP API, the dashboard and a worker")
    .option("--port <port>", "port to listen on; 0 picks a free one", "8000")
    .option("--metrics-port <port>", "also serve /metrics on this port, with no token")
    .option("--host <host>", "address to listen on", "127.0.0.1")
    .option("--data-dir <dir>", "folder for mirrors and the embedded database (default: ~/.local/share/sentinel)")
    .option("--allow <url-glob...>", "repositories that may be cloned, as URLs or paths; repeat for more")
    .option("--no-worker", "only answer requests, and leave the runs to `sentinel worker`")
    .action(async ({ worker, ...flags }: ProcessFlags & { worker: boolean }) => {
      const { serve } = await import("../gateway/serve.ts");
      await serve(worker ? "both" : "api", flags);
    });
}
