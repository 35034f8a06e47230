-- The oldest unsent announcement for each channel or person.
SELECT DISTINCT ON (owner_id, channel_id) outbox.id, owner_id, channel_id, outbox.problem_id, content, nonce
FROM kernelrank.outbox
JOIN kernelrank.subscription ON subscription.id = subscription_id
ORDER BY owner_id, channel_id, outbox.id;
