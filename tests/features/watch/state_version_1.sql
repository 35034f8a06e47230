-- pg_dump of a state database that version 1 wrote, for the people of tests/features/watch/test_watch.py. Never edit it.
-- Bob's record has reached channel 3003, and is still in the outbox for channel 88.
CREATE SCHEMA kernelrank;
CREATE TABLE kernelrank.bookmark (
    subscription_id bigint NOT NULL,
    problem_id integer NOT NULL,
    seen jsonb NOT NULL,
    as_of timestamp with time zone NOT NULL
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
    suspended text
);
ALTER TABLE kernelrank.subscription ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME kernelrank.subscription_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO kernelrank.bookmark VALUES (3, 595, '{"boards": {"B200": [3, 0.00003, 0]}, "history": "live:", "user_id": "6006"}', '2026-12-25 11:35:39.202095+00');
INSERT INTO kernelrank.bookmark VALUES (1, 595, '{"phase": 0, "boards": {"B200": [[1, "5005", "bob", 5, 0.000009], [2, "4004", "ada", 1, 0.00001], [3, "6006", "cy", 3, 0.00003], [4, "7007", "di", 4, 0.00004]]}, "history": "live:", "deadline": "2100-01-01 00:00:00+00:00"}', '2026-12-25 11:35:39.428218+00');
INSERT INTO kernelrank.bookmark VALUES (2, 595, '{"phase": 0, "boards": {"B200": [[1, "5005", "bob", 5, 0.000009], [2, "4004", "ada", 1, 0.00001], [3, "6006", "cy", 3, 0.00003], [4, "7007", "di", 4, 0.00004]]}, "history": "live:", "deadline": "2100-01-01 00:00:00+00:00"}', '2026-12-25 11:35:39.428218+00');
INSERT INTO kernelrank.link VALUES (4004, '6006');
INSERT INTO kernelrank.migration VALUES (1, '2026-12-25 11:35:39.069288+00');
INSERT INTO kernelrank.outbox OVERRIDING SYSTEM VALUE VALUES (2, 2, 595, '### 🏆 New record · nvfp4\_gemv · B200
**bob** set a record of **9.0000 µs**, 10.0% off **ada**''s 10.000 µs.
```
#      µs     Gap  Name
1  9.0000       –  bob
2  10.000  +11.1%  ada
3  30.000   3.33×  cy
4  40.000   4.44×  di
```
-# `/top 595` has the rest', 'e01db1ec3bc056b45f24e7f5');
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (1, 2002, 3003, 595, 3, '2026-12-25 11:35:39.138692+00', NULL);
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (2, 2002, 88, NULL, 5, '2026-12-25 11:35:39.152693+00', NULL);
INSERT INTO kernelrank.subscription OVERRIDING SYSTEM VALUE VALUES (3, 4004, NULL, NULL, 0, '2026-12-25 11:35:39.202095+00', NULL);
SELECT pg_catalog.setval('kernelrank.outbox_id_seq', 2, true);
SELECT pg_catalog.setval('kernelrank.subscription_id_seq', 3, true);
ALTER TABLE ONLY kernelrank.bookmark
    ADD CONSTRAINT bookmark_pkey PRIMARY KEY (subscription_id, problem_id);
ALTER TABLE ONLY kernelrank.link
    ADD CONSTRAINT link_pkey PRIMARY KEY (discord_id);
ALTER TABLE ONLY kernelrank.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (version);
ALTER TABLE ONLY kernelrank.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kernelrank.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (id);
CREATE INDEX outbox_subscription_id_idx ON kernelrank.outbox USING btree (subscription_id);
CREATE UNIQUE INDEX subscription_once ON kernelrank.subscription USING btree (owner_id, COALESCE(channel_id, ('-1'::integer)::bigint), COALESCE(problem_id, '-1'::integer));
ALTER TABLE ONLY kernelrank.bookmark
    ADD CONSTRAINT bookmark_subscription_id_fkey FOREIGN KEY (subscription_id) REFERENCES kernelrank.subscription(id) ON DELETE CASCADE;
ALTER TABLE ONLY kernelrank.outbox
    ADD CONSTRAINT outbox_subscription_id_fkey FOREIGN KEY (subscription_id) REFERENCES kernelrank.subscription(id) ON DELETE CASCADE;
