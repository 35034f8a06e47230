-- The tables of imported data.

-- name: create!
-- Format 1. Runs after schema/kernelbot.sql, in an empty database.
--
-- What each file gave is kept here, less its code, and KernelBot's tables are derived from it. So a new
-- revision of a file replaces exactly what that file gave, and the order of imports does not matter.
CREATE SCHEMA kernelrank_import;

CREATE TABLE kernelrank_import.format (version integer NOT NULL);
INSERT INTO kernelrank_import.format VALUES (1);

CREATE TABLE kernelrank_import.file (
    id        serial PRIMARY KEY,
    name      text NOT NULL UNIQUE,
    sha256    text NOT NULL,
    layout    text NOT NULL,
    row_count bigint NOT NULL,
    generated boolean NOT NULL  -- an export of the demo; never beside real files
);

CREATE TABLE kernelrank_import.entry (
    file_id         integer NOT NULL,
    submission_id   integer NOT NULL,
    leaderboard_id  integer NOT NULL,
    problem_name    text,
    user_id         text NOT NULL,
    user_name       text NOT NULL,
    code_id         integer NOT NULL,
    file_name       text NOT NULL,
    submission_time timestamptz NOT NULL,
    status          text NOT NULL,
    mode            text,  -- null: the row has no run
    runner          text,  -- null: the problem's only GPU
    score           float8,
    passed          boolean,
    run_id          bigint,
    start_time      timestamptz,
    end_time        timestamptz,
    result          jsonb
);

CREATE TABLE kernelrank_import.problem (
    file_id     integer NOT NULL,
    id          integer NOT NULL,
    name        text,
    deadline    timestamptz,
    description text,
    gpus        text[],
    lang        text,
    reference   text
);

-- Which files hold the text of which code.
CREATE TABLE kernelrank_import.code_source (file_id integer NOT NULL, code_id integer NOT NULL);

-- A deadline is never invented, and the dataset's ids are kept even where two hold the same name or code.
ALTER TABLE leaderboard.leaderboard ALTER deadline DROP NOT NULL, DROP CONSTRAINT leaderboard_name_key;
ALTER TABLE leaderboard.code_files DROP CONSTRAINT code_files_hash_key;
-- With KernelBot's indexes, each deleted row would cost a scan to check these.
ALTER TABLE leaderboard.runs DROP CONSTRAINT runs_submission_id_fkey;
ALTER TABLE leaderboard.submission
    DROP CONSTRAINT submission_code_id_fkey,
    DROP CONSTRAINT submission_leaderboard_id_fkey,
    DROP CONSTRAINT submission_user_id_fkey;

DO $$ BEGIN
    ALTER TABLE leaderboard.code_files ALTER code SET COMPRESSION lz4;  -- several times faster to write
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- name: has_problems
SELECT EXISTS (SELECT FROM leaderboard.leaderboard);
