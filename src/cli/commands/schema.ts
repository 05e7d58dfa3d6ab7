import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("schema [name]")
    .description("print the JSON Schema of a YAML file, for editors; without a name, list them")
    .action(async (name?: string) => (await import("../setup/schemas.ts")).printSchema(name));
}
