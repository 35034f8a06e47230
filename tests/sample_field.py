"""A small field of kernels with known techniques, for the commands that read code."""

from bot.core.model import short_key
from bot.core.requests import Story
from tests.sample_kernels import LIBRARY, cuda, triton
from tests.world import IDS

FAST = cuda(shuffle=True, shared=True, block=256)


async def submit_field(world):
    """Submission and code ids are both in this order, from 1."""
    await world.problem(gpus=("B200", "H100"))
    await world.submit("cy", 90, code=cuda(shuffle=True, note="first to shuffle"))
    await world.submit("ada", 40, code=cuda())
    await world.submit("ada", 20, code=cuda(shuffle=True))
    await world.submit("ada", 10, code=FAST)
    await world.submit("bob", 15, code=cuda(shuffle=True, padding=30))
    await world.submit("cy", 20, code=triton())
    await world.submit("di", 50, code=LIBRARY)


async def story_of(chat, who, **options):
    request = Story(595, short_key("B200"), short_key(IDS[who]))
    return await chat.send_control(await chat.slash("problems"), f"open00|{request.encode()}", [], **options)
