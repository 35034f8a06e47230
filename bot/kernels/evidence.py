"""Finds the catalogue's evidence in the code that runs."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate, islice

from bot.kernels.catalogue import LIBRARIES, TECHNIQUES, Signs
from bot.kernels.definitions import WORD, Definition
from bot.kernels.program import Program

_MOST_NAMES = 60  # settings looked up in one file
_MOST_VALUES = 300  # places tried for each
_ASSIGNED = re.compile(
    r"""(?: ["']\]?\s*[:=](?!=) | (?::\ ?[\w.\[\]]{1,40})?\ *=(?!=) | \ in(?=\ [\[(]) | (?=\ +\d+\ *\n) )\s{0,80}
        ( \([^()]{0,200}\) | \[[^\[\]]{0,200}\] | [^,;\n)}]{1,120} )""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"""\*?(?:\w+(?:\.get\(|[.\[])["']?)*?([^\W\d]\w*)["']?\]?(?:\[\d\])?""")


class JoinedCode:
    """Some definitions' code as one text, whose offsets lead back to the file's."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._pieces = [piece for each in definitions for piece in each.pieces]
        self._starts = [0, *accumulate(len(text) + 1 for _, text in self._pieces)]
        self.text = "\n".join(text for _, text in self._pieces)

    def in_file(self, offset: int) -> int:
        """The offset in the file of an offset in this text."""
        piece = bisect_right(self._starts, offset) - 1
        return self._pieces[piece][0] + offset - self._starts[piece]

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        """Matches that start a word. A `\\b` in front would cost `re` its fast search for a literal prefix."""
        matches = re.compile(pattern).finditer(self.text)
        return (found for found in islice(matches, 10_000) if self.starts_word(found.start()))

    def starts_word(self, offset: int) -> bool:
        return not (offset and WORD.fullmatch("_" + self.text[offset - 1 : offset + 1]))


class Detector:
    """Finds the techniques and libraries that a program's live code uses."""

    def __init__(self, program: Program, main_kernel: Definition | None) -> None:
        self._program = program
        live = sorted(program.live, key=lambda each: (each is not main_kernel, not each.is_on_gpu))
        self._all = JoinedCode(live)
        self._cpp = JoinedCode(each for each in live if each.is_cpp)
        self._python = JoinedCode(each for each in live if not each.is_cpp)
        self._dsl = JoinedCode(each for each in live if each.toolchain and not each.is_cpp)
        self._words = {word for each in live for word in each.mentions}
        self._vocabulary = "\n".join(sorted(word for word in self._words if len(word) <= 60))
        self._values = cache(partial(_values, self._all))
        self._switched_on: dict[tuple[str, int], int | None] = {}

    def techniques(self) -> dict[str, int]:
        """The techniques in use, each with the offset in the file that shows it."""
        return self._first_places({name: each.evidence for name, each in TECHNIQUES.items()})

    def libraries(self) -> dict[str, int]:
        """The libraries in use, each with the offset of a call."""
        return self._first_places(LIBRARIES)

    def _first_places(self, signs_by_name: Mapping[str, Signs]) -> dict[str, int]:
        found = {name: next(self._places(signs), None) for name, signs in signs_by_name.items()}
        return {name: offset for name, offset in found.items() if offset is not None}

    def _places(self, signs: Signs) -> Iterator[int]:
        """The offsets in the file that show any of these signs, the best evidence first."""
        yield from self._matches(self._cpp, signs.cpp)
        yield from self._matches(self._dsl, signs.dsl)
        yield from self._matches(self._python, signs.python)
        yield from self._settings(signs.above_one, least=2)
        yield from self._settings(signs.switched_on, least=1)
        if signs.packages:
            yield from self._uses(signs.packages)

    def _matches(self, code: JoinedCode, patterns: Sequence[str]) -> Iterator[int]:
        if not code.text:
            return
        for pattern in patterns:
            shown, *also_needed = pattern.split(" && ")
            found = next(code.find(shown), None)
            if found and all(any(self._all.find(needed)) for needed in also_needed):
                yield code.in_file(found.start())

    def _settings(self, patterns: Sequence[str], least: int) -> Iterator[int]:
        for name in self._names_like(patterns):
            offset = self._set_to_at_least(name, least)
            if offset is not None:
                yield self._all.in_file(offset)

    def _uses(self, packages: Sequence[str]) -> Iterator[int]:
        """Calls into these packages, then other uses. The last is the likeliest to do the work."""
        imported = [
            name
            for name, origin in self._program.imports.items()
            if origin.partition(".")[0] in packages and "dtypes" not in origin and name in self._words
        ]
        for use in (r"(?:\.\w+)*\(", r"\b(?!\.dtypes)"):
            uses = (found for name in imported[:_MOST_NAMES] for found in self._python.find(name + use))
            yield from sorted((self._python.in_file(found.start()) for found in uses), reverse=True)

    def _names_like(self, patterns: Sequence[str]) -> list[str]:
        if not patterns:
            return []
        return re.findall(f"(?im)^_?(?:{'|'.join(patterns)})$", self._vocabulary)

    def _set_to_at_least(self, name: str, least: int) -> int | None:
        """Where `name` gets such a value. A plain number is the best evidence, so those are tried first."""
        if (name, least) not in self._switched_on and len(self._switched_on) < _MOST_NAMES:
            self._switched_on[name, least] = None  # for names that lead back to themselves
            values = self._values(name)
            own = [(offset, value) for offset, value in values if name not in WORD.findall(value)]
            own.sort(key=lambda each: bool(WORD.search(each[1])))
            places = (offset for offset, value in own if self._is_at_least(value, least))
            self._switched_on[name, least] = next(places, None) if own else self._handed_in(name, values)
        return self._switched_on.get((name, least))

    def _handed_in(self, name: str, values: Sequence[tuple[int, str]]) -> int | None:
        """Where a setting that is never given a value of its own is passed on, or is a template's parameter."""
        declared = (found.start() for found in self._all.find(rf"int {name}\s*[,>]"))
        return values[0][0] if values else next(declared, None)

    def _is_at_least(self, value: str, least: int) -> bool:
        """Whether a value, or any item of a tuple or list, is that large."""
        items = (value.strip("([ ").rstrip(") ") or value).split(",")
        return any(self._item_is_at_least(item.strip().removesuffix("]"), least) for item in items)

    def _item_is_at_least(self, item: str, least: int) -> bool:
        if item.isdecimal():
            return len(item) > 1 or int(item) >= least
        if item.lower() in ("", "none", "false", "-1", '""', "''"):
            return False
        reference = _REFERENCE.fullmatch(item)
        if reference and self._values(reference[1]):
            return self._set_to_at_least(reference[1], least) is not None
        return True  # it is computed or handed in, and nobody computes a constant 1


def _values(code: JoinedCode, name: str) -> list[tuple[int, str]]:
    """What `name` is set to, and where."""
    values = []
    offset = -1
    for _ in range(_MOST_VALUES):
        offset = code.text.find(name, offset + 1)
        if offset < 0:
            break
        assigned = code.starts_word(offset) and _ASSIGNED.match(code.text, offset + len(name))
        if assigned:
            values.append((offset, assigned[1]))
    return values
