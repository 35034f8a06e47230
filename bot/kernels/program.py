"""A file read into definitions: its Python, and the C++ in its strings, each at its own place in the file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from bot.kernels import cpp
from bot.kernels.catalogue import TOOLCHAINS
from bot.kernels.definitions import Definition, Role, Unreadable, reach
from bot.kernels.lines import Lines, Span, blanked
from bot.kernels.literals import Literal
from bot.kernels.python import PythonOutline
from bot.kernels.syntax import Syntax

_STARTS_AS_PYTHON = re.compile(r"^(?:import|from|def) ", re.MULTILINE)
# These arguments of `load_inline` name functions without calling them. As one pattern they would be much slower.
_EXPORTS = (re.compile(r"functions ?= ?[\[(][^\[\]()]*[\])]"), re.compile(r"""name ?= ?["']\w+["']"""))
_LAUNCHED = re.compile(r"\b(\w+)(?:\[|\.run\(|\.warmup\()")
_MARKED = {name: re.compile(toolchain.mark) for name, toolchain in TOOLCHAINS.items() if toolchain.mark}


class Program:
    """A whole file's definitions, in both languages, and which of them can run."""

    def __init__(self, text: str) -> None:
        """Reads `text`. Raises Unreadable, or RecursionError."""
        if "\0" in text:
            raise Unreadable("It is not UTF-8 text: it is binary, or was saved as UTF-16.")
        self.text = text
        self.lines = Lines(text)
        is_bare_cpp = "\n#include" in f"\n{text}" and not _STARTS_AS_PYTHON.search(text)
        syntax = Syntax(blanked(text, [(0, len(text))]) if is_bare_cpp else text)
        python = PythonOutline(syntax)
        self.imports = python.imports
        self.nesting = python.nesting
        self.definitions = python.definitions
        self._owners = list(_carve(self.definitions))

        self._comments = syntax.comments() + python.docstrings
        uncommented = blanked(text, self._comments)
        self.literals = [each for each in syntax.literals if uncommented.startswith(each.body, each.start)]
        embedded = [each for each in self.literals if each.is_cpp and not self.python_at(each.start).is_on_gpu]
        if is_bare_cpp:
            embedded = [Literal(0, text, "r")]

        idle = [*python.idle, *(found.span() for export in _EXPORTS for found in export.finditer(uncommented))]
        idle += [each.span for each in self.literals if each.is_python]
        self._give_python_its_code(uncommented, idle, embedded)
        self._settle_roles()
        if embedded:
            self._read_cpp(embedded, python.idle)
        self.reach = reach(self.definitions)

    @cached_property
    def code(self) -> str:
        """The text with the comments of both languages blanked."""
        return blanked(self.text, self._comments)

    @cached_property
    def live(self) -> list[Definition]:
        """The definitions that are called, or that run on import."""
        return [each for each in self.definitions if each in self.reach.called or each in self.reach.loaded]

    @cached_property
    def kernels(self) -> list[Definition]:
        """Every kernel, reached or not, in the file's order."""
        return sorted((each for each in self.definitions if each.role == Role.KERNEL), key=lambda each: each.start)

    def python_at(self, offset: int) -> Definition:
        """The innermost Python definition that holds this offset."""
        index = bisect_right(self._owners, offset, key=lambda owned: owned[0][0]) - 1
        _, owner = self._owners[index]
        return owner

    def _give_python_its_code(self, text: str, idle: list[Span], embedded: Sequence[Literal]) -> None:
        for literal in embedded:
            start, end = literal.span
            edges = [start, *(edge for field in literal.fields() for edge in field), end]
            idle += zip(edges[::2], edges[1::2], strict=True)
        live = blanked(text, idle)
        for (start, end), owner in self._owners:
            if not live[start:end].isspace():
                owner.pieces.append((start, live[start:end]))
        for each in self.definitions:
            if each.name and not each.code.strip():  # in a branch that never runs
                each.other_names = set()
                each.parent = each  # so that nothing reaches it

    def _settle_roles(self) -> None:
        """Decorators do not tell all: some kernels are wrapped by a call, and Triton's helpers look like kernels."""
        for each in self.definitions[1:]:
            for toolchain, mark in _MARKED.items():
                if each.role == Role.HOST and not TOOLCHAINS[toolchain].is_cpp and mark.search(each.code):
                    each.role, each.toolchain = Role.KERNEL, toolchain
            if each.role == Role.DEVICE and ".launch(" in each.code:
                each.role = Role.HOST
        self._find_triton_helpers()

    def _find_triton_helpers(self) -> None:
        """One that is never launched is a helper, if a kernel names it or it only returns a value."""
        jitted = [each for each in self.definitions if each.toolchain in ("triton", "gluon")]
        names = {each.name for each in jitted}
        named = {name for each in jitted for name in each.mentions & names if name != each.name}
        suspects = [each for each in jitted if each.name in named or "tl.store" not in each.code]
        if not suspects:
            return
        host_code = "\n".join(each.code for each in self.definitions if not each.toolchain)
        launched = set(_LAUNCHED.findall(host_code))
        for each in suspects:
            if each.name in launched:
                continue
            if each.name in named or re.search(r"return \S", each.code):
                each.role = Role.DEVICE

    def _cpp_in_place(self, embedded: Sequence[Literal]) -> str:
        """The file with nothing but its C++, at the same offsets. Notes the comments that it blanks."""
        parts = []
        done = 0
        for literal in embedded:
            part = literal.as_cpp()
            comments = list(cpp.comments_in(part))
            for start, end in comments:
                self._comments.append((literal.start + start, literal.start + end))
            gap = literal.start - done
            if gap > 0:
                parts.append("\n".ljust(gap))
            parts.append(blanked(part, comments))
            _, done = literal.span
        return "".join(parts)

    def _read_cpp(self, embedded: Sequence[Literal], idle: list[Span]) -> None:
        code = self._cpp_in_place(embedded)
        code = blanked(code, cpp.switched_off(code))
        found = list(cpp.cpp_definitions(code, [literal.span for literal in embedded]))
        live = blanked(code, idle)
        for each in found:
            each.pieces = [(each.start, live[each.start : each.end])]

        # What the parser could not place still counts, for as long as its string does.
        unplaced = blanked(live, ((each.start, each.end) for each in found))
        for start, end in (literal.span for literal in embedded):
            rest = Definition("", Role.DATA, start, end, is_cpp=True, comes_with_parent=True)
            rest.pieces = [(start, unplaced[start:end])]
            found.append(rest)
        toolchain = "hip" if _MARKED["hip"].search(self.code) else "cuda"
        for each in found:
            each.toolchain = toolchain
            each.parent = self.python_at(each.start)
        self.definitions += found


def _carve(definitions: Sequence[Definition]) -> Iterator[tuple[Span, Definition]]:
    """Every part of the file, in order, with the innermost definition that holds it."""
    holders = [definitions[0]]
    done = 0
    for each in (*definitions[1:], None):
        while holders and (each is None or holders[-1].end <= each.start):
            yield (done, holders[-1].end), holders[-1]
            done = holders.pop().end
        if each:
            yield (done, each.start), holders[-1]
            holders.append(each)
            done = each.start
