-- All that is stored about person $1. Bookmarks and unsent announcements go with their subscriptions.
-- Nothing is found through the link, which is not verified, or anyone could delete anyone.
WITH links AS (DELETE FROM kernelrank.link WHERE discord_id = $1),
members AS (DELETE FROM kernelrank.group_member WHERE discord_id = $1 OR competitor_id = $1::bigint::text)
DELETE FROM kernelrank.subscription WHERE owner_id = $1;
