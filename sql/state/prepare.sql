-- The ledger of migrations. The lock makes processes that start together migrate one at a time.
SELECT pg_advisory_xact_lock(hashtext('kernelrank.migrate'));
DO $$ BEGIN
    -- CREATE SCHEMA IF NOT EXISTS would need the right to create schemas even where it exists.
    IF to_regnamespace('kernelrank') IS NULL THEN
        CREATE SCHEMA kernelrank;
    END IF;
END $$;
CREATE TABLE IF NOT EXISTS kernelrank.migration (version integer PRIMARY KEY, applied_at timestamptz DEFAULT now());
