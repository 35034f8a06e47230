"""Finds the catalogue's evidence in the code that runs."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial

from bot.kernels.calls import Calls
from bot.kernels.catalogue import TECHNIQUES, Signs
from bot.kernels.definitions import WORD, Definition
from bot.kernels.joined import JoinedCode
from bot.kernels.program import Program
from bot.kernels.rules import RULES, Facts
from bot.kernels.stages import Stages

_MOST_NAMES = 60  # settings looked up in one file
_MOST_VALUES = 300  # places tried for each
_ASSIGNED = re.compile(
    r"""(?: ["']\]?\s*[:=](?!=) | (?::\ ?[\w.\[\]]{1,40})?\ *=(?!=) | \ in(?=\ [\[(]) | (?=\ +\d+\ *\n) )\s{0,80}
        ( \([^()]{0,200}\) | \[[^\[\]]{0,200}\] | [^,;\n)}]{1,120} )""",
    re.VERBOSE,
)
_QUESTION = re.compile(r"[\w.()\[\] ]{1,80}== ?\d+\)? *\n")  # a comparison asks, and sets nothing
_REFERENCE = re.compile(r"""\*?(?:\w+(?:\.get\(|[.\[])["']?)*?([^\W\d]\w*)["']?\]?(?:\[\d\])?""")


_SETTINGS = [name for each in TECHNIQUES.values() for name in (*each.evidence.above_one, *each.evidence.switched_on)]
_SETTING = re.compile(f"(?i)_?(?:{'|'.join(_SETTINGS)})")


class Detector:
    """Finds the techniques and strategies that a program's live code uses."""

    def __init__(self, program: Program, calls: Calls, main_kernel: Definition | None) -> None:
        self._called = calls.called
        first = {each: place for place, each in enumerate(calls.bodies[main_kernel])} if main_kernel else {}
        live = sorted(program.live, key=lambda each: (first.get(each, len(first)), not each.is_on_gpu))
        self._all = JoinedCode(live)
        self._cpp = JoinedCode(each for each in live if each.is_cpp)
        self._python = JoinedCode(each for each in live if not each.is_cpp)
        self._dsl = JoinedCode(each for each in live if each.toolchain and not each.is_cpp)
        # The reference's own re-layout of scales is pasted into many files.
        self._host = JoinedCode(each for each in calls.called if not each.is_on_gpu and each.name != "to_blocked")
        words = set().union(*(each.mentions for each in live))
        self._vocabulary = "\n".join(sorted(word for word in words if len(word) <= 60 and _is_setting(word)))
        self._values = cache(partial(_values, self._all))
        self._switched_on: dict[tuple[str, int], int | None] = {}

    def techniques(self, stages: Stages, *, has_product: bool) -> dict[str, int]:
        """The ideas in use, each with the offset in the file that shows it."""
        facts = Facts(self._called, stages, has_product, self._cpp, self._dsl, self._python, self._host)
        places = {}
        for name, technique in TECHNIQUES.items():
            offset = RULES[name](facts) if name in RULES else None
            if offset is None:
                offset = next(self._places(technique.evidence), None)
            if offset is not None:
                places[name] = offset
        return places

    def _places(self, signs: Signs) -> Iterator[int]:
        """The offsets in the file that show any of these signs, the best evidence first."""
        searches = (
            (self._cpp, signs.cpp),
            (self._dsl, signs.dsl),
            (self._host, signs.host),
            (self._python, signs.python),
        )
        for code, patterns in searches:
            for pattern in patterns if code.text else ():
                offset = code.shows(pattern, self._all)
                if offset is not None:
                    yield offset
        yield from self._settings(signs.above_one, least=2)
        yield from self._settings(signs.switched_on, least=1)

    def _settings(self, patterns: Sequence[str], least: int) -> Iterator[int]:
        for name in self._names_like(patterns):
            offset = self._set_to_at_least(name, least)
            if offset is not None:
                yield self._all.in_file(offset)

    def _names_like(self, patterns: Sequence[str]) -> list[str]:
        if not patterns or not self._vocabulary:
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


@lru_cache(maxsize=50_000)
def _is_setting(word: str) -> bool:
    """Files share most of their words, so the answers are kept."""
    return bool(_SETTING.fullmatch(word))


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
            is_question = _QUESTION.match(code.text, assigned.start(1))
            values.append((offset, "False" if is_question else assigned[1]))
    return values
