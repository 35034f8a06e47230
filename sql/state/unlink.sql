DELETE FROM kernelrank.link WHERE discord_id = $1 RETURNING discord_id;
