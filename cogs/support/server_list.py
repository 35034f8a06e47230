"""Which servers the bot is in, by the gateway's own word."""

import asyncio
import json
import re

# A quick sieve, so that other events are not parsed a second time.
_MAY_MATTER = re.compile(r'"(READY|GUILD_CREATE|GUILD_DELETE)"')


class ServerList:
    """The ids of the bot's servers, for each shard.

    discord.py's cache will not do: it keeps a server that a new session no longer lists, and reports nothing.
    """

    def __init__(self) -> None:
        self._shard_count = 1
        self._by_shard: dict[int, set[int]] = {}  # only the shards of this process that Discord has listed
        self.ever_listed: set[int] = set()
        self.may_have_shrunk = asyncio.Event()

    def note(self, message: str) -> None:
        """Takes in one message from the gateway."""
        if not _MAY_MATTER.search(message):
            return
        event = json.loads(message)
        data = event["d"]
        match event.get("t"):
            case "READY":
                # This includes servers that are having an outage.
                shard_id, self._shard_count = data["shard"]
                self._by_shard[shard_id] = {int(guild["id"]) for guild in data["guilds"]}
                self.ever_listed |= self._by_shard[shard_id]
                self.may_have_shrunk.set()
            case "GUILD_CREATE":
                guild_id = int(data["id"])
                self._by_shard.get(self._shard_of(guild_id), set()).add(guild_id)
                self.ever_listed.add(guild_id)
            case "GUILD_DELETE" if not data.get("unavailable"):
                guild_id = int(data["id"])
                self._by_shard.get(self._shard_of(guild_id), set()).discard(guild_id)
                self.may_have_shrunk.set()

    def lacks(self, guild_id: int) -> bool:
        """Whether the bot is known not to be there. Nothing is known of a shard that has not been listed."""
        listed = self._by_shard.get(self._shard_of(guild_id))
        return listed is not None and guild_id not in listed

    def _shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self._shard_count
