"""The kernels and library calls that the entry point sets going, in order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from bot.kernels.catalogue import LIBRARIES
from bot.kernels.definitions import Definition, Role
from bot.kernels.evidence import JoinedCode
from bot.kernels.program import Program


@dataclass(frozen=True)
class Launch:
    """A kernel's launch, or a call into a library."""

    offset: int
    name: str
    kernel: Definition | None = None
    library: str = ""


def launches(program: Program) -> list[Launch]:
    """Each kernel and library call once, as met when reading down from the entry point."""
    by_name: dict[str, list[Definition]] = defaultdict(list)
    for each in program.live:
        for name in {each.name, *each.other_names}:
            by_name[name].append(each)
    seen: set[Definition] = set()

    def walk(caller: Definition) -> Iterator[Launch]:
        code = JoinedCode([caller])
        found: list[tuple[int, Launch | Definition]] = []
        for name in caller.mentions & by_name.keys():
            mention = next(code.find(name + r"\b"), None)
            offset = code.in_file(mention.start()) if mention else caller.start
            found += [(offset, each) for each in by_name[name] if each in program.reach.called]
        for library, signs in LIBRARIES.items():
            for pattern in signs.cpp if caller.is_cpp else signs.python:
                for call in code.find(pattern):
                    offset = code.in_file(call.start())
                    found.append((offset, Launch(offset, re.sub(r"^\.|\($", "", call[0]), library=library)))
        for offset, each in sorted(found, key=lambda pair: pair[0]):
            if isinstance(each, Launch):
                yield each
            elif each not in seen:
                seen.add(each)
                if each.role == Role.KERNEL:
                    yield Launch(offset, each.name, each)
                elif len(seen) < 300:
                    yield from walk(each)

    steps = [step for each in program.live if each.is_entry_point for step in walk(each)]
    missed = (each for each in program.kernels if each in program.reach.called and each not in seen)
    return steps + [Launch(each.signature_at, each.name, each) for each in missed]
