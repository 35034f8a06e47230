-- The three of a digest's time are null together: it then keeps to the time of day of `since`.
ALTER TABLE kernelrank.subscription
    ADD COLUMN digest_hour      smallint CHECK (digest_hour BETWEEN 0 AND 23),
    ADD COLUMN digest_zone      text,         -- an IANA name
    ADD COLUMN digest_chosen_at timestamptz,
    ADD COLUMN blocked_at       timestamptz,  -- when Discord last refused one of its messages for good
    ADD CHECK (num_nulls(digest_hour, digest_zone, digest_chosen_at) IN (0, 3));

ALTER TABLE kernelrank.outbox ADD COLUMN written_at timestamptz NOT NULL DEFAULT now();
