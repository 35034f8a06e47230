-- The part of KernelBot's schema that kernelrank knows, with KernelBot's indexes and no others.
-- For demo data, imports, tests and the benchmark. Never run against a live database.
CREATE SCHEMA leaderboard;

CREATE TABLE leaderboard.leaderboard (
    id          serial PRIMARY KEY,
    name        text NOT NULL UNIQUE,
    deadline    timestamptz NOT NULL,
    description text NOT NULL DEFAULT '',
    task        jsonb NOT NULL DEFAULT '{}',
    visibility  text NOT NULL DEFAULT 'public',
    creator_id  bigint NOT NULL DEFAULT -1,
    forum_id    bigint NOT NULL DEFAULT -1,
    secret_seed bigint NOT NULL DEFAULT 0
);

CREATE TABLE leaderboard.gpu_type (
    leaderboard_id integer NOT NULL REFERENCES leaderboard.leaderboard ON DELETE CASCADE,
    gpu_type       text NOT NULL,
    PRIMARY KEY (leaderboard_id, gpu_type)
);

CREATE TABLE leaderboard.templates (
    id             serial PRIMARY KEY,
    leaderboard_id integer NOT NULL REFERENCES leaderboard.leaderboard ON DELETE CASCADE,
    lang           text NOT NULL,
    code           text NOT NULL
);

CREATE TABLE leaderboard.user_info (
    id                text PRIMARY KEY,
    user_name         text,
    is_banned         boolean NOT NULL DEFAULT false,
    created_at        timestamptz,
    cli_valid         boolean,
    cli_auth_provider text,
    cli_id            text,
    web_auth_id       text
);

CREATE TABLE leaderboard.code_files (
    id       serial PRIMARY KEY,
    code     bytea NOT NULL,
    old_code text,
    hash     text GENERATED ALWAYS AS (encode(sha256(code), 'hex')) STORED UNIQUE
);

CREATE TABLE leaderboard.submission (
    id              serial PRIMARY KEY,
    leaderboard_id  integer NOT NULL REFERENCES leaderboard.leaderboard,
    user_id         text NOT NULL REFERENCES leaderboard.user_info,
    code_id         integer NOT NULL REFERENCES leaderboard.code_files,
    file_name       text NOT NULL,
    submission_time timestamptz NOT NULL,
    done            boolean DEFAULT false,
    status          text NOT NULL DEFAULT 'active',
    mode_category   text
);
CREATE INDEX ON leaderboard.submission (leaderboard_id);
CREATE INDEX ON leaderboard.submission (user_id);

CREATE TABLE leaderboard.runs (
    id            serial PRIMARY KEY,
    submission_id integer NOT NULL REFERENCES leaderboard.submission,
    start_time    timestamptz NOT NULL,
    end_time      timestamptz NOT NULL,
    mode          text NOT NULL,
    secret        boolean NOT NULL,
    runner        text NOT NULL,
    score         numeric,
    passed        boolean NOT NULL,
    result        jsonb,
    system_info   jsonb NOT NULL DEFAULT '{}',
    meta          jsonb,
    compilation   jsonb
);
CREATE INDEX ON leaderboard.runs (runner, score);
CREATE INDEX ON leaderboard.runs (submission_id, runner, score) WHERE NOT secret AND passed AND score IS NOT NULL;

CREATE TABLE leaderboard.submission_job_status (
    id             serial PRIMARY KEY,
    submission_id  integer NOT NULL UNIQUE REFERENCES leaderboard.submission ON DELETE CASCADE,
    status         varchar(255),
    error          text,
    created_at     timestamptz NOT NULL DEFAULT now(),
    last_heartbeat timestamptz
);
