CREATE TABLE "false_findings" (
	"repo" text NOT NULL,
	"fingerprint" text NOT NULL,
	"reason" text NOT NULL,
	"by" text NOT NULL,
	"at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "false_findings_repo_fingerprint_pk" PRIMARY KEY("repo","fingerprint")
);
--> statement-breakpoint
CREATE TABLE "suite_samples" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"result" text DEFAULT 'pending' NOT NULL,
	"missed_tests" jsonb NOT NULL,
	"detail" text,
	"attempts" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "approvals" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"run_id" uuid NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"quorum" integer NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"expires_at" timestamp(3) with time zone NOT NULL,
	"resolved_at" timestamp(3) with time zone,
	CONSTRAINT "approvals_run_id_unique" UNIQUE("run_id")
);
--> statement-breakpoint
CREATE TABLE "votes" (
	"approval_id" uuid NOT NULL,
	"subject" text NOT NULL,
	"approver" text NOT NULL,
	"github_login" text,
	"action" text NOT NULL,
	"comment" text NOT NULL,
	"at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "votes_approval_id_subject_action_pk" PRIMARY KEY("approval_id","subject","action")
);
--> statement-breakpoint
CREATE TABLE "attestations" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"envelope" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "signing_keys" (
	"kid" text PRIMARY KEY NOT NULL,
	"public_key" jsonb NOT NULL,
	"private_pem" text,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_events" (
	"id" bigint PRIMARY KEY NOT NULL,
	"at" timestamp(3) with time zone NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"repo" text,
	"run_id" uuid,
	"payload" jsonb NOT NULL,
	"previous_hash" text NOT NULL,
	"hash" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_head" (
	"chain" integer PRIMARY KEY NOT NULL,
	"id" bigint NOT NULL,
	"hash" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "deployments" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"seq" bigserial NOT NULL,
	"repo" text NOT NULL,
	"env" text NOT NULL,
	"commit" text NOT NULL,
	"previous_commit" text,
	"run_id" uuid,
	"status" text NOT NULL,
	"rollback" boolean NOT NULL,
	"detail" text NOT NULL,
	"by" text NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "deployments_run_id_unique" UNIQUE("run_id")
);
--> statement-breakpoint
CREATE TABLE "environments" (
	"repo" text NOT NULL,
	"env" text NOT NULL,
	"health" text DEFAULT 'stable' NOT NULL,
	CONSTRAINT "environments_repo_env_pk" PRIMARY KEY("repo","env")
);
--> statement-breakpoint
CREATE TABLE "incidents" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"repo" text NOT NULL,
	"env" text NOT NULL,
	"kind" text NOT NULL,
	"detail" text NOT NULL,
	"run_id" uuid,
	"by" text NOT NULL,
	"occurred_at" timestamp(3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "repositories" (
	"name" text PRIMARY KEY NOT NULL,
	"url" text NOT NULL,
	"default_branch" text NOT NULL,
	"settings" jsonb
);
--> statement-breakpoint
CREATE TABLE "notification_reads" (
	"subject" text PRIMARY KEY NOT NULL,
	"up_to" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "notifications" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"repo" text NOT NULL,
	"kind" text NOT NULL,
	"summary" text NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outbox" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"lane" text NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"memo" text,
	"detail" text,
	"due_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"lease_until" timestamp(3) with time zone,
	"updated_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_figures" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"test_seconds" double precision NOT NULL,
	"saved_seconds" double precision NOT NULL,
	"flaky_tests" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_contracts" (
	"run_id" uuid NOT NULL,
	"name" text NOT NULL,
	"payload" jsonb NOT NULL,
	CONSTRAINT "run_contracts_run_id_name_pk" PRIMARY KEY("run_id","name")
);
--> statement-breakpoint
CREATE TABLE "run_events" (
	"run_id" uuid NOT NULL,
	"seq" integer NOT NULL,
	"event" jsonb NOT NULL,
	CONSTRAINT "run_events_run_id_seq_pk" PRIMARY KEY("run_id","seq")
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"seq" bigserial NOT NULL,
	"event_id" text NOT NULL,
	"event_digest" text NOT NULL,
	"rerun_of" uuid,
	"kind" text NOT NULL,
	"repo" text NOT NULL,
	"branch" text NOT NULL,
	"pr_id" text,
	"title" text NOT NULL,
	"author" text NOT NULL,
	"requested_by" text NOT NULL,
	"base_sha" text,
	"head_sha" text NOT NULL,
	"from_env" text NOT NULL,
	"to_env" text NOT NULL,
	"change_key" text NOT NULL,
	"owners" jsonb NOT NULL,
	"state" text DEFAULT 'received' NOT NULL,
	"decision" text,
	"score" integer,
	"band" text,
	"outcome" text,
	"note" text,
	"advisory" text,
	"observe" boolean DEFAULT false NOT NULL,
	"override" jsonb,
	"last_event" integer DEFAULT 0 NOT NULL,
	"lane" text,
	"lease_id" uuid,
	"lease_until" timestamp(3) with time zone,
	"starts" integer DEFAULT 0 NOT NULL,
	"failures" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"prepared_at" timestamp(3) with time zone,
	"finished_at" timestamp(3) with time zone
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"hash" text PRIMARY KEY NOT NULL,
	"identity" jsonb NOT NULL,
	"expires_at" timestamp(3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tokens" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"hash" text NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"repos" jsonb,
	"github_login" text,
	"created_by" text NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	"expires_at" timestamp(3) with time zone,
	"revoked_at" timestamp(3) with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
ALTER TABLE "suite_samples" ADD CONSTRAINT "suite_samples_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "votes" ADD CONSTRAINT "votes_approval_id_approvals_id_fk" FOREIGN KEY ("approval_id") REFERENCES "public"."approvals"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notifications" ADD CONSTRAINT "notifications_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outbox" ADD CONSTRAINT "outbox_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_figures" ADD CONSTRAINT "run_figures_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_contracts" ADD CONSTRAINT "run_contracts_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_events" ADD CONSTRAINT "run_events_run_id_runs_run_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("run_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "suite_samples_pending" ON "suite_samples" USING btree ("due_at") WHERE "suite_samples"."result" = 'pending';--> statement-breakpoint
CREATE INDEX "approvals_by_status" ON "approvals" USING btree ("status","created_at");--> statement-breakpoint
CREATE INDEX "audit_by_run" ON "audit_events" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "audit_by_repo" ON "audit_events" USING btree ("repo","id");--> statement-breakpoint
CREATE INDEX "deployments_by_seq" ON "deployments" USING btree ("seq");--> statement-breakpoint
CREATE INDEX "deployments_by_place" ON "deployments" USING btree ("repo","env","seq");--> statement-breakpoint
CREATE INDEX "deployments_by_commit" ON "deployments" USING btree ("repo","commit");--> statement-breakpoint
CREATE INDEX "incidents_by_place" ON "incidents" USING btree ("repo","env","occurred_at");--> statement-breakpoint
CREATE INDEX "notifications_by_run" ON "notifications" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "outbox_by_run" ON "outbox" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "outbox_pending" ON "outbox" USING btree ("lane","id") WHERE "outbox"."status" = 'pending';--> statement-breakpoint
CREATE UNIQUE INDEX "outbox_one_promotion" ON "outbox" USING btree ("run_id") WHERE "outbox"."kind" = 'promotion';--> statement-breakpoint
CREATE UNIQUE INDEX "runs_by_seq" ON "runs" USING btree ("seq");--> statement-breakpoint
CREATE UNIQUE INDEX "runs_by_event" ON "runs" USING btree ("event_id") WHERE "runs"."rerun_of" is null;--> statement-breakpoint
CREATE INDEX "runs_by_repo" ON "runs" USING btree ("repo","seq");--> statement-breakpoint
CREATE INDEX "runs_by_change" ON "runs" USING btree ("change_key","seq");--> statement-breakpoint
CREATE INDEX "runs_by_head" ON "runs" USING btree ("repo","head_sha");--> statement-breakpoint
CREATE INDEX "runs_by_time" ON "runs" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "runs_unfinished" ON "runs" USING btree ("repo","lane","seq") WHERE "runs"."finished_at" is null;--> statement-breakpoint
CREATE INDEX "runs_waiting" ON "runs" USING btree ("repo","to_env") WHERE "runs"."outcome" in ('held', 'awaiting_approval');--> statement-breakpoint
CREATE INDEX "sessions_by_expiry" ON "sessions" USING btree ("expires_at");--> statement-breakpoint
INSERT INTO "audit_head" VALUES (1, 0, repeat('0', 64));--> statement-breakpoint
CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'audit_events is append-only';
END $$;--> statement-breakpoint
CREATE TRIGGER audit_events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "audit_events"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change();
