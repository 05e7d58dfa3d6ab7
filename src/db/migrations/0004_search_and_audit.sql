CREATE INDEX "runs_by_head_start" ON "runs" USING btree ("head_sha" text_pattern_ops);--> statement-breakpoint
CREATE INDEX "runs_by_id_start" ON "runs" USING btree (("run_id"::text) text_pattern_ops);--> statement-breakpoint
DO $$
BEGIN
  CREATE EXTENSION IF NOT EXISTS pg_trgm;
  -- Every search reads the pending list whole, so it is kept short.
  CREATE INDEX runs_by_text ON runs
    USING gin (title gin_trgm_ops, branch gin_trgm_ops, author gin_trgm_ops, repo gin_trgm_ops)
    WITH (gin_pending_list_limit = 128);
EXCEPTION WHEN feature_not_supported OR undefined_file OR undefined_object OR insufficient_privilege THEN
  RAISE WARNING 'Without pg_trgm, a search reads every run: %', SQLERRM;
END $$;--> statement-breakpoint
-- The arguments are the text that is hashed, cut where the row's id and the previous hash belong.
CREATE FUNCTION extend_audit(opening text, middle text, ending text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  head audit_head;
  entry text;
  digest text;
BEGIN
  SELECT * INTO STRICT head FROM audit_head FOR UPDATE;
  entry := concat(opening, head.id + 1, middle, to_json(head.hash), ending);
  digest := encode(sha256(convert_to(entry, 'UTF8')), 'hex');
  INSERT INTO audit_events
    SELECT * FROM jsonb_populate_record(NULL::audit_events, entry::jsonb || jsonb_build_object('hash', digest));
  UPDATE audit_head SET id = head.id + 1, hash = digest;
END $$;
