SELECT guild_id, competitor_id, discord_id, since
FROM kernelrank.group_member
WHERE discord_id = $1
ORDER BY since, guild_id;
