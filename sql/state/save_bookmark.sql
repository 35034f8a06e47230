INSERT INTO kernelrank.bookmark (subscription_id, problem_id, seen, as_of) VALUES ($1, $2, $3, $4)
ON CONFLICT (subscription_id, problem_id) DO UPDATE SET seen = excluded.seen, as_of = excluded.as_of;
