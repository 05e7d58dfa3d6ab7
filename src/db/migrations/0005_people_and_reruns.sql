ALTER TABLE "votes" ADD COLUMN "emails" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "repeats_job" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "writers" jsonb;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "rollback" boolean;--> statement-breakpoint
ALTER TABLE "tokens" ADD COLUMN "emails" jsonb DEFAULT '[]'::jsonb NOT NULL;