"""The kernels and library calls that the entry point sets going, in order."""

import re
from dataclasses import dataclass
from itertools import islice

from bot.kernels.branches import KEYWORDS, Branches, Path
from bot.kernels.calls import Calls
from bot.kernels.definitions import Definition, Role
from bot.kernels.joined import JoinedCode
from bot.kernels.library_calls import Effort, LibraryCall, LibraryCalls
from bot.kernels.program import Program

_DEEPEST = 60  # calls within calls. What lies deeper is listed last
_MOST_USES = 30  # of one name in one function
_MOST_SITES = 500  # in one function
_LAUNCHES = re.compile(r"\s*(?:<[^;]{0,300}?)?<<<|[\[(]|\.run\(")
_OPENS = re.compile(r"[\w.:]*\(")
_STANDS_IN = re.compile(r"(?i)fallback|(?:^|_)(?:ref|reference|slow|baseline|naive|generic|verify|check|test)(?:_|$)")


@dataclass(frozen=True)
class Launch:
    """A kernel's launch, or a call into a library."""

    offset: int
    path: Path
    kernel: Definition | None = None
    call: LibraryCall | None = None
    is_for_small: bool = False  # only inputs under some size run it


@dataclass(frozen=True)
class _Site:
    at: int  # in the caller's joined code
    path: Path
    target: Definition | LibraryCall
    is_for_small: bool = False


def launches(program: Program, calls: Calls) -> list[Launch]:
    """What is met when reading down from the entry point, and into each function at its first use."""
    walk = _Walk(program, calls)
    for each in sorted(calls.called, key=lambda each: (not each.is_entry_point, each.is_on_gpu)):
        path = Path.ALWAYS if each.is_entry_point else Path.SOMETIMES
        walk.visit(each, each.signature_at, path, depth=0)
    return walk.launches


class _Walk:
    def __init__(self, program: Program, calls: Calls) -> None:
        self.launches: list[Launch] = []
        self._calls = calls
        self._library_calls = LibraryCalls(program)
        self._best_path: dict[Definition, tuple[bool, Path]] = {}
        self._sites: dict[Definition, tuple[JoinedCode, Branches | None, list[_Site]]] = {}

    def visit(self, definition: Definition, offset: int, path: Path, depth: int, *, is_for_small: bool = False) -> None:
        """A definition is read again only if it is met on a surer path, or at last for inputs of any size."""
        if _STANDS_IN.search(definition.name) and depth:
            path = max(path, Path.OTHERWISE)
        if definition in self._best_path and (self._best_path[definition] <= (is_for_small, path) or not depth):
            return
        if depth > _DEEPEST or (definition.role == Role.DEVICE and (definition.is_cpp or not depth)):
            return
        self._best_path[definition] = (is_for_small, path)
        if definition.role == Role.KERNEL:
            self.launches.append(Launch(offset, path, definition, is_for_small=is_for_small))
            return
        self._read(definition, path, depth, is_for_small=is_for_small)
        for each in self._calls.implied_by(definition):
            self.visit(each, offset, path, depth + 1, is_for_small=is_for_small)

    def _read(self, caller: Definition, path: Path, depth: int, *, is_for_small: bool) -> None:
        if caller not in self._sites:
            self._sites[caller] = self._sites_in(caller)
        code, branches, sites = self._sites[caller]
        returns = branches.early_returns[:_MOST_SITES] if branches else []
        left_at = len(code.text)  # where a branch that did the work has returned
        for site in sites:
            own_path = max(path, site.path)
            if site.at > left_at and site.path == Path.ALWAYS:
                own_path = max(path, Path.OTHERWISE)
            before = len(self.launches)
            if isinstance(site.target, LibraryCall):
                self.launches.append(Launch(code.in_file(site.at), own_path, call=site.target))
            else:
                only_small = is_for_small or site.is_for_small
                self.visit(site.target, code.in_file(site.at), own_path, depth + 1, is_for_small=only_small)
            if site.path != Path.ON_ERROR and any(map(_is_work, self.launches[before:])):
                left_at = min([left_at, *(end for start, end in returns if start <= site.at <= end)])

    def _sites_in(self, caller: Definition) -> tuple[JoinedCode, Branches | None, list[_Site]]:
        code = JoinedCode([caller])
        found = list(islice(self._library_calls.made_by(caller, code), _MOST_SITES))
        names = self._calls.names_in(caller)[:_MOST_SITES]
        targets = {name: [each for each in self._calls.meant_by(name, caller) if _may_launch(each)] for name in names}
        if not found and not any(targets.values()):
            return code, None, []
        branches = Branches("" if caller.mentions.isdisjoint(KEYWORDS) else code.text)
        sites = [_Site(call.at, branches.path_at(call.at), call) for call in found]
        for name, meant in targets.items():
            uses = _uses(code, name) if meant else []
            if uses:
                path = _surest([branches.path_at(at) for at in uses])
                if sum(each.role == Role.KERNEL for each in meant) > 1:  # only one of that name can be meant
                    path = max(path, Path.SOMETIMES)
                is_for_small = all(map(branches.is_for_small, uses))
                sites += [_Site(uses[0], path, each, is_for_small) for each in meant]
        return code, branches, sorted(sites, key=lambda site: _done_at(code, site.at))


def _may_launch(definition: Definition) -> bool:
    return not (definition.is_cpp and definition.role == Role.DEVICE)


def _is_work(launch: Launch) -> bool:
    return not launch.call or launch.call.effort >= Effort.MEDIUM


def _uses(code: JoinedCode, name: str) -> list[int]:
    """Where a name is launched or called; or else where it is only mentioned."""
    uses = []
    at = code.text.find(name)
    for _ in range(_MOST_USES):
        if at < 0:
            break
        end = at + len(name)
        if code.starts_word(at) and code.starts_word(end):
            uses.append(at)
        at = code.text.find(name, end)
    return [at for at in uses if _LAUNCHES.match(code.text, at + len(name))] or uses


def _surest(paths: list[Path]) -> Path:
    """What is used in a branch and also in its `else` is always used."""
    return Path.ALWAYS if {Path.SOMETIMES, Path.OTHERWISE} <= set(paths) else min(paths)


def _done_at(code: JoinedCode, at: int) -> int:
    """A call runs after those in its arguments."""
    call = _OPENS.match(code.text, at)
    return code.closing(call.end() - 1) if call else at
