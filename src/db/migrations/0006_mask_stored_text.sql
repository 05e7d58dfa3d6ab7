CREATE TABLE "pending_upgrades" (
	"name" text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
INSERT INTO "pending_upgrades" VALUES ('mask_stored_text');
