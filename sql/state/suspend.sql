-- Stops every subscription of owner $1 in channel $2 (null: their DMs) for reason $3, and drops what was waiting.
WITH stopped AS (
    UPDATE kernelrank.subscription SET suspended = $3
    WHERE owner_id = $1 AND channel_id IS NOT DISTINCT FROM $2
    RETURNING id
),
forgotten AS (DELETE FROM kernelrank.bookmark WHERE subscription_id IN (SELECT id FROM stopped))
DELETE FROM kernelrank.outbox WHERE subscription_id IN (SELECT id FROM stopped);
