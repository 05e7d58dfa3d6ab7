// Writes the migration for a change to src/db/schema/.
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";

const FOLDER = "src/db/migrations";

// What a drizzle schema cannot say.
const APPEND_ONLY_AUDIT = `--> statement-breakpoint
INSERT INTO "audit_head" VALUES (1, 0, repeat('0', 64));--> statement-breakpoint
CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'audit_events is append-only';
END $$;--> statement-breakpoint
CREATE TRIGGER audit_events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "audit_events"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change();
`;

rmSync(FOLDER, { recursive: true, force: true });
const options = ["--dialect=postgresql", "--schema=src/db/schema", `--out=${FOLDER}`, "--name=first"];
execFileSync(process.execPath, ["node_modules/drizzle-kit/bin.cjs", "generate", ...options], { stdio: "inherit" });
appendFileSync(`${FOLDER}/0000_first.sql`, APPEND_ONLY_AUDIT);
