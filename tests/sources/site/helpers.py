"""What the tests of the site share."""

from datetime import UTC, datetime, timedelta

from tests.helpers import until

SOON = datetime.now(UTC) + timedelta(days=9)


async def with_code(chat, submission_id):
    async def shown():
        reply = await chat.slash("submission", id=submission_id)
        return "Code" in reply.labels and reply

    return await until(shown)
