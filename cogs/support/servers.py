"""What the caller and the bot may do in the place where a command is given."""

import discord

from bot.core.errors import Mistake
from cogs.support.visit import Interaction


def check_manages(interaction: Interaction, otherwise: str) -> None:
    """Refuses someone who may not manage the server, and says what they can do `otherwise`."""
    if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
        raise Mistake(f"This needs the Manage Server permission. {otherwise}")


def check_bot_is_member(interaction: Interaction) -> None:
    """Refuses in a server that has only the bot's commands.

    They can be there through someone's own install, or a server's install without the `bot` scope.
    """
    if interaction.guild_id and not interaction.client.is_member_of(interaction.guild_id):
        raise Mistake(
            "This needs the bot to be a member of this server, and only its commands are here. "
            f"[Add it to the server](<{interaction.client.invite_url}>) first."
        )


async def check_can_post(interaction: Interaction) -> None:
    """Refuses where an announcement could not be sent, and says what would mend that."""
    if interaction.guild_id is None:
        if interaction.context.private_channel:
            raise Mistake("The bot cannot post in this conversation. Try in a server that has it, or in a DM with it.")
        return
    check_bot_is_member(interaction)
    allowed = interaction.app_permissions
    channel = interaction.channel
    if allowed.administrator:
        return
    needed = {"View Channel": allowed.view_channel}
    if isinstance(channel, discord.Thread):
        needed["Send Messages in Threads"] = allowed.send_messages_in_threads
    else:
        needed["Send Messages"] = allowed.send_messages
    missing = [name for name, granted in needed.items() if not granted]
    if missing:
        raise Mistake(f"The bot cannot post here. Give it {' and '.join(missing)} in this channel, then try again.")
    if isinstance(channel, discord.Thread) and not allowed.manage_threads:
        await _check_thread(channel, interaction.client.user or discord.Object(interaction.application_id))


async def _check_thread(thread: discord.Thread, bot: discord.abc.Snowflake) -> None:
    if thread.locked:
        raise Mistake("The bot cannot post in a locked thread. Unlock it, or give the bot Manage Threads.")
    if thread.is_private():
        try:
            await thread.fetch_member(bot.id)
        except (discord.NotFound, discord.Forbidden):
            raise Mistake(
                "The bot is not in this private thread, so it cannot post here. "
                "Mention it here to add it, or give it Manage Threads, then try again."
            ) from None
