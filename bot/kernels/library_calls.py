"""The calls into libraries that host code makes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from bot.kernels.catalogue import CALLS, LIBRARIES
from bot.kernels.definitions import Definition, Role
from bot.kernels.joined import JoinedCode
from bot.kernels.program import Program

_PYTORCH = "PyTorch"
_PACKAGES = {package: name for name, signs in LIBRARIES.items() for package in signs.packages}
_DOTTED = re.compile(r"\.?[^\W\d][\w.]*")
_ALIAS = re.compile(r"(\w+) ?= ?(\w+)([\w.]*)")
_LAYER = re.compile(r"(self\.\w+) = (?:torch\.)?nn\.(\w+)\(")
_PRODUCT = re.compile(r"@(?<=[\w)\] ]@)=? ?[\w(]")
_ARITHMETIC = re.compile(r"(?:return|\] ?=|\bout\w* =) [^\n]{0,200}?[\w)\]] ?(?P<sign>[-+*/]) ?[\w(]")
_NAMED = {kind: re.compile("|".join(patterns)) for kind, patterns in CALLS.items()}


class Effort(IntEnum):
    """How much of a problem a library call is likely to do."""

    SLIGHT = 0  # a copy or a cast: not worth listing, unless there is nothing else
    LIGHT = 1  # one pass over the data
    MEDIUM = 2  # a sort, a scan or a collective: the work, unless it serves a kernel
    HEAVY = 3  # a product or a factorisation


@dataclass(frozen=True)
class LibraryCall:
    """One place where a library is called."""

    at: int  # in its caller's joined code
    name: str
    library: str
    effort: Effort
    is_only_named: bool = False  # to be compiled, wrapped or handed on


class LibraryCalls:
    """Finds a program's library calls, under whatever names it imported them."""

    def __init__(self, program: Program) -> None:
        self._imports = dict(program.imports)
        for each in program.live:
            alias = _ALIAS.fullmatch(each.code.strip()) if each.role == Role.DATA else None
            if alias and alias[2] in self._imports:
                self._imports[alias[1]] = self._imports[alias[2]] + alias[3]
        self._kind_of = cache(self._python_call)
        self._layers = dict(_LAYER.findall(program.text)) if "nn." in program.text else {}

    def made_by(self, caller: Definition, code: JoinedCode) -> Iterator[LibraryCall]:
        if caller.is_cpp:
            return _in_cpp(code)
        # Kernel languages have operators and methods of the same names.
        return iter(()) if caller.toolchain else self._in_python(caller, code)

    def _in_python(self, caller: Definition, code: JoinedCode) -> Iterator[LibraryCall]:
        may_call = "(" in code.text or not caller.mentions.isdisjoint(self._imports)
        for found in _DOTTED.finditer(code.text) if may_call else ():
            name = found[0]
            if "." in name or name in self._imports:
                is_called = code.text.startswith(("(", "["), found.end())
                known = self._kind_of(name, is_called=is_called)
                if known:
                    yield LibraryCall(found.start(), name.lstrip("."), *known, is_only_named=not is_called)
        for found in _PRODUCT.finditer(code.text):
            if not code.line_at(found.start()).lstrip().startswith("@"):
                yield LibraryCall(found.start(), "matmul (@)", _PYTORCH, Effort.HEAVY)
        arithmetic = _ARITHMETIC.search(code.text) if caller.is_entry_point else None
        if arithmetic:
            yield LibraryCall(arithmetic.start("sign"), "tensor arithmetic", _PYTORCH, Effort.SLIGHT)

    def _python_call(self, name: str, *, is_called: bool) -> tuple[str, Effort] | None:
        first, dot, rest = name.partition(".")
        if first not in self._imports:
            return self._method(name) if is_called else None
        full_name = (self._imports[first] + dot + rest).removeprefix("torch.ops.").replace("aten.", "torch.", 1)
        library = _PACKAGES.get(full_name.partition(".")[0])
        if not library or _NAMED["idle"].search(full_name):
            return None
        effort = _effort(full_name.removesuffix(".default"))
        if effort == Effort.SLIGHT and library != _PYTORCH:
            effort = Effort.LIGHT
        return (library, effort) if is_called or effort >= Effort.MEDIUM else None

    def _method(self, name: str) -> tuple[str, Effort] | None:
        if name in self._layers:
            return _PYTORCH, _effort(self._layers[name].lower())
        method = name.rpartition(".")[2]
        if _NAMED["method"].fullmatch(method) and not name.startswith(("self.", "mod", "_mod", "ext", "_ext")):
            return _PYTORCH, _effort(method)
        return None


def _in_cpp(code: JoinedCode) -> Iterator[LibraryCall]:
    for library, signs in LIBRARIES.items():
        for pattern in signs.cpp:
            for found in code.find(pattern):
                name = found[0].rstrip("(<")
                if not _NAMED["idle"].search(name):
                    least = Effort.SLIGHT if library == _PYTORCH else Effort.MEDIUM
                    yield LibraryCall(found.start(), name, library, max(least, _effort(name)))


def _effort(name: str) -> Effort:
    last_part = name.rpartition(".")[2]
    if _NAMED["preparing"].search(last_part):
        return Effort.LIGHT
    for effort in (Effort.HEAVY, Effort.MEDIUM, Effort.LIGHT):
        if _NAMED[effort.name.lower()].search(last_part):
            return effort
    return Effort.SLIGHT
