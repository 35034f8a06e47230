INSERT INTO kernelrank.subscription (owner_id, channel_id, problem_id, top, since)
VALUES ($1, $2, $3, $4, $5)
RETURNING id;
