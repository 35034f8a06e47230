INSERT INTO kernelrank.outbox (subscription_id, problem_id, content) VALUES ($1, $2, $3);
