"""From a request to its reply, the same for a command, a button and a script.

A feature looks up a value that holds only what the visit's audience may see, and makes its reply from that alone.
"""

import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache, singledispatch
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TypeAlias, TypeVar

from bot.core.requests import Request
from bot.render.reply import Reply
from bot.services.visit import Visit

R = TypeVar("R", bound=Request)
V = TypeVar("V")
LookUp: TypeAlias = Callable[[R, Visit], Awaitable[V]]

look_ups: dict[type[Request], Callable[..., Awaitable[object]]] = {}


@singledispatch
async def answer(request: Request, visit: Visit) -> Reply:
    """The reply to any request."""
    # Only a kind of request that no feature has registered gets here.
    load_features()
    if type(request) not in look_ups:
        raise NotImplementedError(type(request).__name__)
    return await answer(request, visit)


def answers(kind: type[R], reply: Callable[[V], Reply]) -> Callable[[LookUp[R, V]], LookUp[R, V]]:
    """Marks the function that looks up the value for this kind of request. `reply` words that value."""

    def register(look_up: LookUp[R, V]) -> LookUp[R, V]:
        async def answered(request: R, visit: Visit) -> Reply:
            value = await look_up(request, visit)
            return replace(reply(value), value=value)

        answer.register(kind, answered)
        look_ups[kind] = look_up
        return look_up

    return register


def load_features() -> None:
    """Makes every feature register its answers."""
    feature_modules("answers")


def load_feature(name: str) -> None:
    """The same for one, if there is a feature of this name. The rest are loaded when a request needs one."""
    if find_spec(f"bot.features.{name}"):
        import_module(f"bot.features.{name}.answers")


@cache
def feature_modules(name: str) -> list[ModuleType]:
    """The module of this name in each feature that has one."""
    features = pkgutil.iter_modules(import_module("bot.features").__path__, "bot.features.")
    names = [f"{feature.name}.{name}" for feature in features]
    return [import_module(each) for each in names if find_spec(each)]
