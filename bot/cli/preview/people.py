"""Who the viewer of the preview can be."""

from dataclasses import dataclass

from bot.core.model import Origin
from bot.core.snapshot import Snapshot
from bot.sources.demo.story import VIEWER_NAME, user_id

_RIVAL = "tile_otter"


@dataclass(frozen=True)
class Persona:
    """One member of the simulated server. With no `competitor_id`, they have submitted nothing."""

    name: str
    role: str
    competitor_id: int | None = None


def personas(snapshot: Snapshot) -> list[Persona]:
    """The server's manager, and then its other members.

    Only on generated data is any of them a competitor, since an author sees their running code.
    """
    newcomer = Persona("newcomer", "member, no entries")
    if snapshot.origins != {Origin.DEMO}:
        return [Persona(VIEWER_NAME, "manager"), Persona("rival", "member, can /link"), newcomer]
    return [
        Persona(VIEWER_NAME, "competitor, manager", int(user_id(VIEWER_NAME))),
        Persona(_RIVAL, "rival", int(user_id(_RIVAL))),
        newcomer,
    ]
