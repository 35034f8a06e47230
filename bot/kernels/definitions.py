"""The named parts of a file, in any language, and which of them its entry point reaches."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from bot.kernels.reuse import reused

ENTRY_POINT = "custom_kernel"
WORD = re.compile(r"[^\W\d]\w*")
_ONLY_WORDS = {code: chr(code) if chr(code).isalnum() or chr(code) == "_" else " " for code in range(128)}


class Unreadable(Exception):
    """A file cannot be parsed. The message says why, and quotes nothing of the file."""


class Role(Enum):
    """What a definition is for."""

    KERNEL = auto()
    DEVICE = auto()  # a function that kernels call
    HOST = auto()  # any other function, or a class
    DATA = auto()  # a constant, a table, a type or a macro


@dataclass(eq=False)
class Definition:
    """A named part of a file: a function, class, constant, type or macro."""

    name: str
    role: Role
    start: int
    end: int
    parent: "Definition | None" = None  # the function or class around it; for C++, what holds its string
    toolchain: str = ""
    is_cpp: bool = False
    comes_with_parent: bool = False  # used without being named, like `__call__`
    signature_at: int = 0  # `start`, but past any decorators
    other_names: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # the globals that it sets
    installs: set[str] = field(default_factory=set)  # what it patches into a library, which then calls that
    pieces: list[tuple[int, str]] = field(default_factory=list)  # its live code by offset, less its children's

    @property
    def is_on_gpu(self) -> bool:
        return self.role in (Role.KERNEL, Role.DEVICE)

    @property
    def is_entry_point(self) -> bool:
        return self.name == ENTRY_POINT or ENTRY_POINT in self.other_names

    @cached_property
    def code(self) -> str:
        return "\n".join(text for _, text in self.pieces)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """Every word in its live code."""
        return _words_in(self.code)


@reused
def _words_in(code: str) -> frozenset[str]:
    if code.isascii():  # several times faster. Numbers come along, and name nothing
        return frozenset(code.translate(_ONLY_WORDS).split())
    return frozenset(WORD.findall(code))


@dataclass(frozen=True)
class Reach:
    """The definitions that can run."""

    called: set[Definition]  # by the entry point
    loaded: set[Definition]  # host code that runs on import: set-up, but also warm-ups and self-tests


def reach(definitions: Sequence[Definition]) -> Reach:
    """Finds what runs on import, and what the entry point calls.

    It follows names, whatever their scope, so it errs towards "reached". The first definition is
    the module.
    """
    module = definitions[0]
    entries = [each for each in definitions if each.is_entry_point and not each.is_cpp]
    entries = entries or [each for each in definitions if each.is_entry_point]
    if not entries:
        return Reach(set(definitions), set())
    on_host = [each for each in definitions if not each.is_on_gpu]
    loaded = _follow(on_host, [module], {module}, lambda _: ())
    installed = {name for each in loaded for name in each.installs}
    entries += [each for each in definitions if each.name in installed]

    def follow(roots: list[Definition]) -> set[Definition]:
        return _follow(definitions, roots, loaded, lambda each: each.writes if each in loaded else ())

    called = follow(entries)
    hidden = _called_by_computed_name(definitions, called, called | loaded)
    if hidden:
        called = follow(entries + hidden)
    return Reach(called, loaded)


def _follow(
    definitions: Sequence[Definition],
    roots: Iterable[Definition],
    present: set[Definition],
    also_named: Callable[[Definition], Iterable[str]],
) -> set[Definition]:
    """A definition is reached once it is named, and its parent is `present` or reached."""
    for_python: dict[str, list[Definition]] = defaultdict(list)  # what each name can mean there
    for_cpp: dict[str, list[Definition]] = defaultdict(list)
    waiting: dict[Definition | None, list[Definition]] = defaultdict(list)
    for each in definitions:
        if each.comes_with_parent:
            waiting[each.parent].append(each)
        for name in {each.name, *each.other_names, *also_named(each)}:
            if each.is_cpp:
                for_cpp[name].append(each)
            if not each.is_cpp or each.role != Role.DATA:
                for_python[name].append(each)

    reached: set[Definition] = set()
    queue = list(roots)
    while queue:
        current = queue.pop()
        if current in reached:
            continue
        reached.add(current)
        queue += waiting.pop(current, ())
        if current.is_cpp and current.parent and current.parent.role == Role.DATA:
            queue.append(current.parent)
        by_name = for_cpp if current.is_cpp else for_python
        for name in by_name.keys() & current.mentions:
            for each in by_name.pop(name):
                if each.parent in reached or each.parent in present:
                    queue.append(each)
                else:
                    waiting[each.parent].append(each)
    return reached


def _called_by_computed_name(
    definitions: Sequence[Definition], called: set[Definition], present: set[Definition]
) -> list[Definition]:
    """C++ that `getattr(module, f"run_{k}")` or a macro's `kernel_##N` may call."""
    # The pattern is slow, so it is tried only where it could match.
    suspects = (each.code for each in called if "getattr" in each.code or "##" in each.code)
    prefixes = {found[1] or found[2] for code in suspects for found in _COMPUTED_NAME.finditer(code)}
    starts = tuple(sorted(prefixes)[:100])
    candidates = (each for each in definitions if each.is_cpp and each.parent in present)
    return [each for each in candidates if each.name.startswith(starts)]


_COMPUTED_NAME = re.compile(r"""getattr\([^,\n]{1,80}, *f?["'](\w+)(?:\{|["'] *\+)|\b(\w+) ?##""")
