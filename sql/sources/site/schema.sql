-- The tables of the site's copy, and the views that give them KernelBot's shape.

-- name: create!
-- Format 1: the copy of gpumode.com. It holds public problems only, and no seed.
DO $$ BEGIN
    -- CREATE SCHEMA IF NOT EXISTS would need the right to create schemas even where it exists.
    IF to_regnamespace('kernelrank_site') IS NULL THEN
        CREATE SCHEMA kernelrank_site;
    END IF;
END $$;
SET LOCAL search_path = kernelrank_site;

CREATE TABLE site (
    version    integer NOT NULL,
    url        text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now(),
    listed_at  timestamptz,                                -- when the list of problems was last read
    not_before timestamptz NOT NULL DEFAULT now(),         -- no process sends a request until then
    failures   integer NOT NULL DEFAULT 0                  -- of requests, in a row
);
INSERT INTO site (version) VALUES (1);

CREATE TABLE problem (
    id           integer PRIMARY KEY,
    name         text NOT NULL,
    deadline     timestamptz NOT NULL,
    settles_at   timestamptz NOT NULL,  -- a ranking read after this has all that was sent in time
    gpus         text[] NOT NULL,
    revision     text NOT NULL,         -- empty if it appeared after the first list, and so is news
    description  text NOT NULL DEFAULT '',
    lang         text,
    reference    text,
    starter      text,
    shapes       jsonb NOT NULL DEFAULT '[]',
    is_loading   boolean NOT NULL DEFAULT true,
    edition      integer NOT NULL DEFAULT 0,  -- rises with every change of its results
    joined       text,                  -- the edition, and the import's revision, that were last joined
    as_of        timestamptz,
    pending      text,                  -- a ranking that awaits its histories, as JSON
    pending_at   timestamptz,
    histories_at timestamptz,
    asked_at     timestamptz,
    failures     integer NOT NULL DEFAULT 0,
    retry_at     timestamptz
);

CREATE TABLE person (id text PRIMARY KEY, name text NOT NULL);

-- A person's rows, as they were when their history was read.
CREATE TABLE row_summary (
    problem_id  integer REFERENCES problem ON DELETE CASCADE,
    user_id     text,
    bests       text NOT NULL,
    submissions bigint NOT NULL,
    PRIMARY KEY (problem_id, user_id)
);

CREATE TABLE entry (
    id         integer PRIMARY KEY,  -- the submission id
    problem_id integer NOT NULL REFERENCES problem ON DELETE CASCADE,
    user_id    text NOT NULL,
    sent_at    timestamptz NOT NULL,
    file_name  text NOT NULL DEFAULT '',
    code_id    integer               -- from an import
);
CREATE INDEX ON entry (problem_id, user_id);
CREATE INDEX ON entry (code_id);

CREATE TABLE result (
    id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    entry_id integer NOT NULL REFERENCES entry ON DELETE CASCADE,
    gpu      text NOT NULL,
    score    float8 NOT NULL,
    timings  jsonb,  -- from an import
    UNIQUE (entry_id, gpu, score)
);

-- name: add_waits_and_causes!
-- Format 2: how long the wait is, which bounds it if the clock is set back, and why a problem last failed.
SET LOCAL search_path = kernelrank_site;
ALTER TABLE site ADD COLUMN wait interval NOT NULL DEFAULT '0';
ALTER TABLE problem ADD COLUMN cause text NOT NULL DEFAULT 'site';
UPDATE site SET version = 2, wait = least(greatest(not_before - greatest(now(), listed_at), '0'), '1 day');

-- name: views!
-- The copy, in the shape of KernelBot's tables. These are written again at every start, and are no part of the format.
CREATE OR REPLACE VIEW leaderboard AS
SELECT id, name, deadline, description, text 'public' AS visibility,
       jsonb_build_object(
           'benchmarks', shapes,
           'files', jsonb_build_object('reference.py', nullif(reference, '')),
           'kernelrank', jsonb_build_object(
               'origin', 'site',
               'revision', revision,
               'edition', edition,
               'loading', is_loading,
               'settling', coalesce(as_of, now()) < settles_at
           )
       ) AS task
FROM problem;

CREATE OR REPLACE VIEW gpu_type AS SELECT DISTINCT id AS leaderboard_id, unnest(gpus) AS gpu_type FROM problem;

CREATE OR REPLACE VIEW templates AS
SELECT id AS leaderboard_id, coalesce(lang, 'Python') AS lang, starter AS code FROM problem WHERE starter <> '';

CREATE OR REPLACE VIEW user_info AS SELECT id, name AS user_name FROM person;

CREATE OR REPLACE VIEW submission AS
SELECT id, problem_id AS leaderboard_id, user_id, coalesce(code_id, -1) AS code_id, file_name,
       sent_at AS submission_time, true AS done, text 'active' AS status, text 'leaderboard' AS mode_category
FROM entry;

CREATE OR REPLACE VIEW runs AS
SELECT id, entry_id AS submission_id, text 'leaderboard' AS mode, false AS secret, gpu AS runner, score,
       true AS passed, timings AS result
FROM result;

-- The site has neither of these.
CREATE OR REPLACE VIEW code_files AS SELECT 0 AS id, bytea '' AS code, text '' AS old_code, text '' AS hash WHERE false;

CREATE OR REPLACE VIEW submission_job_status AS
SELECT 0 AS submission_id, text '' AS status, now() AS last_heartbeat WHERE false;

-- name: note_url!
-- Waits that a mistyped address earned do not bind the corrected one, $1.
UPDATE site SET url = $1, not_before = now(), failures = 0 WHERE url <> $1;
