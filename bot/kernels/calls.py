"""Which definitions a definition uses."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from bot.kernels.definitions import Definition, Role
from bot.kernels.joined import JoinedCode
from bot.kernels.program import Program

_MOST_CALLEES = 200  # of one kernel
_MOST_WEIGHED = 200  # kernels
_MOST_NAMESAKES = 20


class Calls:
    """The uses among the definitions that the entry point reaches."""

    def __init__(self, program: Program) -> None:
        self.called = [each for each in program.live if each in program.reach.called]
        self._by_name: dict[str, list[Definition]] = defaultdict(list)
        self._implied: dict[Definition | None, list[Definition]] = defaultdict(list)
        for each in self.called:
            if each.comes_with_parent:
                self._implied[each.parent].append(each)
            for name in {each.name, *each.other_names}:
                self._by_name[name].append(each)
        self._names = set(self._by_name)

    def names_in(self, caller: Definition) -> list[str]:
        """The names of definitions that it mentions."""
        return sorted(self._names & caller.mentions)

    def meant_by(self, name: str, caller: Definition) -> list[Definition]:
        """What a name stands for there: its own class's or string's, if that has one."""
        named = [each for each in self._by_name.get(name, ())[:_MOST_NAMESAKES] if _can_name(caller, each)]
        scopes = (caller, caller.parent) if caller.parent and caller.parent.name else (caller,)
        return [each for each in named if each.parent in scopes] or named

    def implied_by(self, caller: Definition) -> list[Definition]:
        """What runs without being named, like a class's `__call__`."""
        return self._implied.get(caller, [])

    @cached_property
    def bodies(self) -> dict[Definition, list[Definition]]:
        """Each reached kernel, then the device functions, types and macros that it uses at any depth."""
        kernels = [each for each in self.called if each.role == Role.KERNEL]
        kernels.sort(key=lambda each: -len(each.code))
        return {each: list(self._body(each, 300_000 // min(len(kernels), 20))) for each in kernels[:_MOST_WEIGHED]}

    @cached_property
    def body_code(self) -> dict[Definition, JoinedCode]:
        return {kernel: JoinedCode(body) for kernel, body in self.bodies.items()}

    def _body(self, kernel: Definition, room: int) -> Iterator[Definition]:
        """It stops once it has given `room` characters."""
        queue = [kernel]
        seen = {kernel}
        for caller in queue:
            yield caller
            room -= len(caller.code)
            if room < 0 or len(queue) > _MOST_CALLEES:
                return
            for each in (each for name in self.names_in(caller) for each in self.meant_by(name, caller)):
                if each not in seen and _is_part_of_kernel(each):
                    seen.add(each)
                    queue.append(each)


def _can_name(caller: Definition, callee: Definition) -> bool:
    if caller is callee:
        return False
    return callee.is_cpp if caller.is_cpp else not callee.is_cpp or callee.role != Role.DATA


def _is_part_of_kernel(definition: Definition) -> bool:
    if definition.role == Role.KERNEL:
        return False
    return definition.is_cpp or definition.role != Role.DATA
