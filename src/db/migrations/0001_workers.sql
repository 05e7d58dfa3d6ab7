CREATE TABLE "queue_turns" (
	"repo" text PRIMARY KEY NOT NULL,
	"taken_at" timestamp(3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_tallies" (
	"repo" text NOT NULL,
	"to_env" text NOT NULL,
	"state" text NOT NULL,
	"decision" text NOT NULL,
	"band" text NOT NULL,
	"outcome" text NOT NULL,
	"runs" integer NOT NULL,
	CONSTRAINT "run_tallies_pk" PRIMARY KEY("repo","to_env","state","decision","band","outcome")
);
--> statement-breakpoint
CREATE TABLE "learnings" (
	"place" text PRIMARY KEY NOT NULL,
	"commit" text NOT NULL,
	"lease_until" timestamp(3) with time zone
);
--> statement-breakpoint
CREATE TABLE "test_failures" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"place" text NOT NULL,
	"run" text NOT NULL,
	"test" text NOT NULL,
	"file" text NOT NULL,
	"flaky" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "test_maps" (
	"place" text NOT NULL,
	"commit" text NOT NULL,
	"content" text NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "test_maps_place_commit_pk" PRIMARY KEY("place","commit")
);
--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "traceparent" text;--> statement-breakpoint
CREATE INDEX "test_failures_by_place" ON "test_failures" USING btree ("place","id");--> statement-breakpoint
CREATE INDEX "runs_by_pull" ON "runs" USING btree ("pr_id","seq") WHERE "runs"."pr_id" is not null;--> statement-breakpoint
CREATE INDEX "runs_leased" ON "runs" USING btree ("repo") WHERE "runs"."lease_id" is not null;--> statement-breakpoint
CREATE FUNCTION tally_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.finished_at IS NOT NULL THEN
    UPDATE run_tallies SET runs = runs - 1 WHERE (repo, to_env, state, decision, band, outcome) =
      (OLD.repo, OLD.to_env, OLD.state, coalesce(OLD.decision, ''), coalesce(OLD.band, ''), coalesce(OLD.outcome, ''));
  END IF;
  IF NEW.finished_at IS NOT NULL THEN
    INSERT INTO run_tallies VALUES
      (NEW.repo, NEW.to_env, NEW.state, coalesce(NEW.decision, ''), coalesce(NEW.band, ''), coalesce(NEW.outcome, ''), 1)
      ON CONFLICT ON CONSTRAINT run_tallies_pk DO UPDATE SET runs = run_tallies.runs + 1;
  END IF;
  RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER runs_tallied AFTER INSERT OR DELETE OR UPDATE OF repo, to_env, state, decision, band, outcome, finished_at
  ON "runs" FOR EACH ROW EXECUTE FUNCTION tally_run();--> statement-breakpoint
INSERT INTO run_tallies
  SELECT repo, to_env, state, coalesce(decision, ''), coalesce(band, ''), coalesce(outcome, ''), count(*)
  FROM runs WHERE finished_at IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6;
