-- The tables of the index.

-- name: create!
-- The index of open code. All of it is derived, so it has no migrations: an edit to this statement rebuilds it.
DROP SCHEMA IF EXISTS kernelrank_index CASCADE;
CREATE SCHEMA kernelrank_index;
CREATE TABLE kernelrank_index.format (version bigint NOT NULL);

-- One problem of one source.
CREATE TABLE kernelrank_index.scope (
    id        bigint PRIMARY KEY,
    source_id bigint NOT NULL,
    contents  bigint,  -- the hash of its code ids, once all of them are in
    seen_at   timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE kernelrank_index.code (
    scope_id bigint REFERENCES kernelrank_index.scope ON DELETE CASCADE,
    code_id  integer,
    file_id  bigint,  -- null if the code was shut or empty when it was asked for
    PRIMARY KEY (scope_id, code_id)
);
CREATE INDEX ON kernelrank_index.code (file_id);

CREATE TABLE kernelrank_index.file (
    id          bigint PRIMARY KEY,  -- the hash of the content and the analyser's version
    line_count  integer NOT NULL,
    is_read     boolean NOT NULL,
    tags        text[] NOT NULL,  -- toolchains and techniques
    is_given_up boolean NOT NULL  -- the worker failed on it, so only its text is here
);

-- Apart from `file`, which every search scans.
CREATE TABLE kernelrank_index.analysis (file_id bigint PRIMARY KEY, json text NOT NULL);

CREATE TABLE kernelrank_index.fingerprint (file_id bigint PRIMARY KEY, whole bigint NOT NULL, prints integer[] NOT NULL);
ALTER TABLE kernelrank_index.fingerprint ALTER prints SET STORAGE EXTERNAL, ALTER prints SET STATISTICS 0;  -- hashes
CREATE INDEX ON kernelrank_index.fingerprint USING gin (prints);

-- A few lines of text, which many files may share.
CREATE TABLE kernelrank_index.chunk (id bigint PRIMARY KEY, text text COLLATE "C" NOT NULL);

CREATE TABLE kernelrank_index.part (file_id bigint NOT NULL, first_line integer NOT NULL, chunk_id bigint NOT NULL);
CREATE INDEX ON kernelrank_index.part (file_id);
CREATE INDEX ON kernelrank_index.part (chunk_id, file_id);

DO $$ BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA kernelrank_index;
    EXECUTE format(
        'CREATE INDEX chunk_text ON kernelrank_index.chunk USING gin (text %s.gin_trgm_ops)',
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm')
    );
EXCEPTION WHEN insufficient_privilege OR undefined_file OR feature_not_supported THEN
    NULL;  -- text is still found, by reading every chunk
END $$;

-- name: delete!
DROP SCHEMA IF EXISTS kernelrank_index CASCADE;
