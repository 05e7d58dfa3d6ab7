CREATE TABLE "campaign_commits" (
	"campaign_id" uuid NOT NULL,
	"commit" text NOT NULL,
	"pack" "bytea" NOT NULL,
	CONSTRAINT "campaign_commits_campaign_id_commit_pk" PRIMARY KEY("campaign_id","commit")
);
--> statement-breakpoint
CREATE TABLE "campaign_entries" (
	"campaign_id" uuid NOT NULL,
	"seq" integer NOT NULL,
	"kind" text NOT NULL,
	"author" text NOT NULL,
	"turn" integer,
	"summary" text NOT NULL,
	"links" jsonb NOT NULL,
	"body" jsonb NOT NULL,
	"at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "campaign_entries_campaign_id_seq_pk" PRIMARY KEY("campaign_id","seq")
);
--> statement-breakpoint
CREATE TABLE "campaign_jobs" (
	"campaign_id" uuid NOT NULL,
	"run" integer NOT NULL,
	"key" text NOT NULL,
	"job_id" text NOT NULL,
	"sample" jsonb,
	CONSTRAINT "campaign_jobs_campaign_id_run_key_pk" PRIMARY KEY("campaign_id","run","key")
);
--> statement-breakpoint
CREATE TABLE "campaign_tasks" (
	"campaign_id" uuid NOT NULL,
	"key" text NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"lease_id" uuid,
	"due_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL,
	CONSTRAINT "campaign_tasks_campaign_id_key_pk" PRIMARY KEY("campaign_id","key")
);
--> statement-breakpoint
CREATE TABLE "campaign_turns" (
	"campaign_id" uuid NOT NULL,
	"seq" integer NOT NULL,
	"assignment" text NOT NULL,
	"tokens" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "campaign_turns_campaign_id_seq_pk" PRIMARY KEY("campaign_id","seq")
);
--> statement-breakpoint
CREATE TABLE "campaigns" (
	"id" uuid PRIMARY KEY NOT NULL,
	"repo" text NOT NULL,
	"run_id" uuid,
	"question" text NOT NULL,
	"status" text NOT NULL,
	"board" jsonb NOT NULL,
	"conditions" jsonb NOT NULL,
	"created_at" timestamp(3) with time zone DEFAULT clock_timestamp() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "campaign_commits" ADD CONSTRAINT "campaign_commits_campaign_id_campaigns_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaigns"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "campaign_entries" ADD CONSTRAINT "campaign_entries_campaign_id_campaigns_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaigns"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "campaign_jobs" ADD CONSTRAINT "campaign_jobs_campaign_id_campaigns_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaigns"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "campaign_tasks" ADD CONSTRAINT "campaign_tasks_campaign_id_campaigns_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaigns"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "campaign_turns" ADD CONSTRAINT "campaign_turns_campaign_id_campaigns_id_fk" FOREIGN KEY ("campaign_id") REFERENCES "public"."campaigns"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "campaigns_by_run" ON "campaigns" USING btree ("run_id");--> statement-breakpoint
CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'campaign_entries is append-only';
END $$;--> statement-breakpoint
CREATE TRIGGER campaign_entries_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "campaign_entries"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();
