-- pg_dump of a state database that version 2 wrote, for the people of tests/watching.py. Never edit it.
-- Bob's record is in the outbox for the group's channel, 88, and in no digest yet.
CREATE SCHEMA kernelrank;
CREATE TABLE kernelrank.bookmark (
    subscription_id bigint NOT NULL,
    problem_id integer NOT NULL,
    seen jsonb NOT NULL,
    as_of timestamp with time zone NOT NULL
);
CREATE TABLE kernelrank.group_member (
    guild_id bigint NOT NULL,
    competitor_id text NOT NULL,
    discord_id bigint,
    since timestamp with time zone NOT NULL
);
CREATE TABLE kernelrank.link (
    discord_id bigint NOT NULL,
    competitor_id text NOT NULL
);
CREATE TABLE kernelrank.migration (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now()
);
CREATE TABLE kernelrank.outbox (
    id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    problem_id integer NOT NULL,
    content text NOT NULL,
    nonce text DEFAULT "left"(md5((gen_random_uuid())::text), 24) NOT NULL
);
ALTER TABLE kernelrank.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME kernelrank.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE kernelrank.subscription (
    id bigint NOT NULL,
    owner_id bigint NOT NULL,
    channel_id bigint,
    problem_id integer,
    top integer NOT NULL,
    since timestamp with time zone NOT NULL,
    suspended text,
    digest text,
    of_group boolean DEFAULT false NOT NULL,
    CONSTRAINT subscription_digest_check CHECK ((digest = ANY (ARRAY['daily'::text, 'weekly'::text])))
);
ALTER TABLE kernelrank.subscription ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME kernelrank.subscription_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO kernelrank.bookmark VALUES (1, 595, '{"phase": 0, "boards": {"B200": [[1, "4004", "ada", 1, 0.00001], [2, "5005", "bob", 2, 0.00002], [3, "6006", "cy", 3, 0.00003], [4, "7007", "di", 4, 0.00004]]}, "history": "live:", "deadline": "2100-01-01 00:00:00+00:00", "digest_at": 1798517988.715999}', '2026-12-29 04:19:48.867292+00');
INSERT INTO kernelrank.bookmark VALUES (2, 595, '{"phase": 0, "boards": {"B200": [[1, "4004", "ada", 1, 0.00001], [2, "5005", "bob", 2, 0.00002], [3, "6006", "cy", 3, 0.00003], [4, "7007", "di", 4, 0.00004]]}, "history": "live:", "deadline": "2100-01-01 00:00:00+00:00", "digest_at": 1798517988.805026}', '2026-12-29 04:19:49.085808+00');
INSERT INTO kernelrank.bookmark VALUES (3, 595, '{"phase": 0, "boards": {"B200": [[1, "5005", "bob", 5, 0.000009]]}, "history": "live:", "deadline": "2100-01-01 00:00:00+00:00"}', '2026-12-29 04:19:49.085808+00');
INSERT INTO kernelrank.group_member VALUES (2002, '5005', NULL, '2026-12-29 04:19:48.815139+00');
INSERT INTO kernelrank.migration VALUES (1, '2026-12-29 04:19:48.560981+00');
INSERT INTO kernelrank.migration VALUES (2, '2026-12-29 04:19:48.560981+00');
INSERT INTO kernelrank.outbox OVERRIDING SYSTEM VALUE VALUES (1, 3, 595, '### 🏆 New record in the group · nvfp4\_gemv · B200
**bob** set a group record of **9.0000 µs**, 55.0% off their own 20.000 µs.
```
#  All      µs  Name
1    1  9.0000  bob
```
-# All: the official rank · `/top 595 group:True` has the rest', '969de53fa9e022a3ced4fbd0');
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (1, 2002, 3003, 595, 10, '2026-12-29 04:19:48.715999+00', NULL, 'daily', false);
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (2, 2002, 77, NULL, 10, '2026-12-29 04:19:48.805026+00', NULL, 'weekly', false);
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (3, 2002, 88, 595, 10, '2026-12-29 04:19:48.824527+00', NULL, NULL, true);
SELECT pg_catalog.setval('kernelrank.outbox_id_seq', 1, true);
SELECT pg_catalog.setval('kernelrank.subscription_id_seq', 3, true);
ALTER TABLE ONLY kernelrank.bookmark
    ADD CONSTRAINT bookmark_pkey PRIMARY KEY (subscription_id, problem_id);
ALTER TABLE ONLY kernelrank.group_member
    ADD CONSTRAINT group_member_guild_id_discord_id_key UNIQUE (guild_id, discord_id);
ALTER TABLE ONLY kernelrank.link
    ADD CONSTRAINT link_pkey PRIMARY KEY (discord_id);
ALTER TABLE ONLY kernelrank.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (version);
ALTER TABLE ONLY kernelrank.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kernelrank.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (id);
CREATE INDEX group_member_discord_id_idx ON kernelrank.group_member USING btree (discord_id);
CREATE UNIQUE INDEX group_member_guild_id_competitor_id_idx ON kernelrank.group_member USING btree (guild_id, competitor_id) WHERE (discord_id IS NULL);
CREATE INDEX outbox_subscription_id_idx ON kernelrank.outbox USING btree (subscription_id);
CREATE UNIQUE INDEX subscription_once ON kernelrank.subscription USING btree (owner_id, COALESCE(channel_id, ('-1'::integer)::bigint), COALESCE(problem_id, '-1'::integer));
ALTER TABLE ONLY kernelrank.bookmark
    ADD CONSTRAINT bookmark_subscription_id_fkey FOREIGN KEY (subscription_id) REFERENCES kernelrank.subscription(id) ON DELETE CASCADE;
ALTER TABLE ONLY kernelrank.outbox
    ADD CONSTRAINT outbox_subscription_id_fkey FOREIGN KEY (subscription_id) REFERENCES kernelrank.subscription(id) ON DELETE CASCADE;
