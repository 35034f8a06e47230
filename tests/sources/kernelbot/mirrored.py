"""What the mirror makes of a test database."""

from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.mirror import Mirror


async def load(world):
    source = SourceDatabase(world.reader_url)
    mirror = Mirror(source)
    try:
        await mirror.sync()
    finally:
        await source.close()
    return mirror.snapshot


def standings(snapshot, problem=595, gpu="B200"):
    places = snapshot.results[problem].board_on(gpu).ranking().places()
    return [
        (p.rank, p.attempt.person.id, p.attempt.person.name, p.attempt.submission_id, p.attempt.score) for p in places
    ]
