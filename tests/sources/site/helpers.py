"""What the tests of the site share."""

from datetime import UTC, datetime, timedelta

from tests.helpers import until

SOON = datetime.now(UTC) + timedelta(days=9)


async def with_code(chat, submission_id):
    async def shown():
        reply = await chat.slash("submission", id=submission_id)
        return "Code" in reply.labels and reply

    return await until(shown)


async def caught_up(chat):
    """Starts the bot if need be, and waits until every problem is whole and fresh."""
    if chat.client is None:
        await chat.start()
    feed = chat.client.services.feed

    def is_whole():
        return feed.current and not feed.is_stale and not any(each.is_loading for each in feed.current.problems)

    await until(is_whole)
