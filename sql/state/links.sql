SELECT discord_id, competitor_id FROM kernelrank.link;
