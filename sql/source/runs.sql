-- Runs with ids $1 to $2, packed into one string of bytes per kind (bot/sources/kernelbot/packed.py unpacks it).
-- A secret run's score stays here. A score that no float can hold is sent as 0, which is no measurement either.
SELECT runner,
       mode,
       secret,
       passed,
       NOT secret AND score IS NOT NULL AS scored,
       string_agg(
           int4send(id) || int4send(submission_id)
           || float8send(CASE WHEN NOT secret AND score BETWEEN 1e-300 AND 1e300 THEN score::float8 ELSE 0 END),
           ''
       ) AS packed
FROM runs
WHERE id BETWEEN $1 AND $2
GROUP BY 1, 2, 3, 4, 5;
