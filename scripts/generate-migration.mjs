// Writes the migration for a change to src/db/schema/: node scripts/generate-migration.mjs NAME
import { execFileSync } from "node:child_process";

const [name] = process.argv.slice(2);
if (!/^\w+$/.test(name ?? "")) throw new Error("Name the migration, as in: generate-migration.mjs add_tokens");
const options = ["--dialect=postgresql", "--schema=src/db/schema", "--out=src/db/migrations", `--name=${name}`];
execFileSync(process.execPath, ["node_modules/drizzle-kit/bin.cjs", "generate", ...options], { stdio: "inherit" });
