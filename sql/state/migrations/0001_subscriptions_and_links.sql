-- A channel that follows a problem, or a person who wants a DM when overtaken.
CREATE TABLE kernelrank.subscription (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    owner_id   bigint NOT NULL,  -- the server, or outside one the person
    channel_id bigint,           -- null: DM the owner when overtaken
    problem_id integer,          -- null: every running problem
    top        integer NOT NULL,
    since      timestamptz NOT NULL,
    suspended  text              -- why it is not being delivered
);
CREATE UNIQUE INDEX subscription_once
    ON kernelrank.subscription (owner_id, coalesce(channel_id, -1), coalesce(problem_id, -1));

-- What a subscription has been told of a problem. bot/core/following.py defines `seen`.
CREATE TABLE kernelrank.bookmark (
    subscription_id bigint NOT NULL REFERENCES kernelrank.subscription ON DELETE CASCADE,
    problem_id      integer NOT NULL,
    seen            jsonb NOT NULL,
    as_of           timestamptz NOT NULL,
    PRIMARY KEY (subscription_id, problem_id)
);

-- Written in the same transaction as the bookmark, and deleted once Discord has it.
CREATE TABLE kernelrank.outbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subscription_id bigint NOT NULL REFERENCES kernelrank.subscription ON DELETE CASCADE,
    problem_id      integer NOT NULL,
    content         text NOT NULL,
    nonce           text NOT NULL DEFAULT left(md5(gen_random_uuid()::text), 24)
);
CREATE INDEX ON kernelrank.outbox (subscription_id);

CREATE TABLE kernelrank.link (
    discord_id    bigint PRIMARY KEY,
    competitor_id text NOT NULL
);
