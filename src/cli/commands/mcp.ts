import { type Command, Option } from "commander";

export function register(program: Command): void {
  program
    .command("mcp")
    .description("serve the gate to a coding agent over MCP, on standard input and output")
    .argument("[dir]", "a folder in the repository", ".")
    .addOption(
      new Option("--url <url>", "a gateway, for its registry and runs; set SENTINEL_TOKEN too").env("SENTINEL_URL"),
    )
    .action(async (dir: string, { url }: { url?: string }) => (await import("../gate/mcp.ts")).serveAgent(dir, url));
}
