INSERT INTO kernelrank.link (discord_id, competitor_id) VALUES ($1, $2)
ON CONFLICT (discord_id) DO UPDATE SET competitor_id = excluded.competitor_id;
