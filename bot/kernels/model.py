"""What is known of a submission, and of a step between two. All of it is as secret as the code."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from bot.kernels.catalogue import STRATEGIES, TOOLCHAINS


class Reading(StrEnum):
    """How far a file could be read."""

    READ = "read"
    PACKED = "packed"  # it unpacks its code when it runs; only what stands in the clear was read
    UNREADABLE = "unreadable"
    TOO_LARGE = "too large"


class Work(StrEnum):
    """What does a file's work."""

    KERNEL = "kernel"  # `Analysis.main_kernel`
    LIBRARY = "library"  # `Analysis.main_call`. Kernels of the author's may help it
    UNKNOWN = "unknown"  # `Analysis.remark` says what could not be read


@dataclass(frozen=True)
class Kernel:
    """A function that runs on the GPU, and where it stands in its file."""

    name: str
    toolchain: str
    first_line: int  # of its signature. Lines count from 1, as in `source_lines`
    last_line: int
    is_reached: bool  # from `custom_kernel`
    distinct_name: str = ""  # only where kernels share a name: `Small.kernel`, or else `kernel@120` by its line

    @property
    def label(self) -> str:
        """What to call it, so that it is not taken for another of its file."""
        return self.distinct_name or self.name

    @property
    def line_count(self) -> int:
        return self.last_line - self.first_line + 1

    @property
    def language(self) -> str:
        """Its toolchain's name as people write it."""
        return TOOLCHAINS[self.toolchain].title

    @property
    def fence(self) -> str:
        """The language of a markdown code block that shows it."""
        return "cpp" if TOOLCHAINS[self.toolchain].is_cpp else "py"


@dataclass(frozen=True)
class Evidence:
    """The line that shows that a file uses a technique."""

    technique: str
    line: int
    text: str  # the author's own text: that line, clipped around what was matched


@dataclass(frozen=True)
class Step:
    """A kernel's launch, or a call into a library."""

    name: str  # the author's own text: the kernel's label, or what is called, such as `torch.bmm`
    line: int  # of the launch or call
    text: str  # the author's own text: that line, clipped
    kernel: Kernel | None = None  # None for a library call
    library: str = ""  # such as "cuBLAS"; empty for a kernel
    is_conditional: bool = False  # on some paths only, so it may run instead of its neighbours


@dataclass(frozen=True)
class Notes:
    """The author's own prose from a file's header. It is as secret as the code, and is no markup."""

    text: str  # at most 24 lines and 1,200 characters, ending in an ellipsis if it was cut
    line: int


@dataclass(frozen=True)
class Analysis:
    """What one file is made of: its toolchains, kernels, libraries and techniques."""

    reading: Reading
    line_count: int
    toolchains: tuple[str, ...] = ()  # the main kernel's first
    kernels: tuple[Kernel, ...] = ()  # in the file's order
    main_kernel: Kernel | None = None  # None unless a kernel does the work
    libraries: tuple[str, ...] = ()  # those that it calls, such as "cuBLASLt", the most telling first
    evidence: tuple[Evidence, ...] = ()  # one for each technique, in the catalogue's order
    remark: str = ""  # plain sentences on a close call, or on what could not be read. It quotes nothing of the file
    main_call: Step | None = None  # None unless a library does the work
    steps: tuple[Step, ...] = ()  # in launch order, each kernel and each kind of call once; at most 40
    notes: Notes | None = None

    @property
    def work(self) -> Work:
        """What does the work."""
        if self.main_kernel:
            return Work.KERNEL
        return Work.LIBRARY if self.main_call else Work.UNKNOWN

    @property
    def techniques(self) -> tuple[str, ...]:
        """Every idea that it shows, strategies included."""
        return tuple(each.technique for each in self.evidence)

    @property
    def strategies(self) -> tuple[str, ...]:
        return tuple(name for name in self.techniques if name in STRATEGIES)

    def to_json(self) -> str:
        """The form in which an analysis is stored."""
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Reads what `to_json` wrote."""
        stored = json.loads(text)
        return cls(
            Reading(stored["reading"]),
            stored["line_count"],
            tuple(stored["toolchains"]),
            tuple(Kernel(**each) for each in stored["kernels"]),
            stored["main_kernel"] and Kernel(**stored["main_kernel"]),
            tuple(stored["libraries"]),
            tuple(Evidence(**each) for each in stored["evidence"]),
            stored["remark"],
            _step(stored["main_call"]) if stored.get("main_call") else None,
            tuple(map(_step, stored.get("steps", ()))),
            Notes(**stored["notes"]) if stored.get("notes") else None,
        )


def _step(stored: dict[str, Any]) -> Step:
    if stored["kernel"]:
        stored["kernel"] = Kernel(**stored["kernel"])
    return Step(**stored)


class Extent(StrEnum):
    """How deep a change goes."""

    NONE = "identical"
    LINE_ENDINGS = "line endings only"
    LAYOUT = "layout only"
    COMMENTS = "comments only"
    CODE = "code"


@dataclass(frozen=True)
class ConstantChange:
    """A setting, such as a block size, that was given another value."""

    name: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.name}: {self.old} → {self.new}"


@dataclass(frozen=True)
class FunctionChange:
    """A kernel whose own code changed, or a device function, macro or type that a kernel uses."""

    name: str
    is_kernel: bool
    lines_changed: int  # 0 where they cannot be counted, as in a macro
    line_count: int  # in the new file, without comments and blank lines

    @property
    def is_rewritten(self) -> bool:
        return self.lines_changed * 2 > self.line_count


@dataclass(frozen=True)
class Hunk:
    """One place where two files differ, ready to be shown."""

    function: str  # empty outside any
    is_kernel: bool  # in a kernel, or a device function
    line: int  # in the new file
    lines: tuple[str, ...]  # each starts with "+", "-" or a space, and is clipped around its change

    @property
    def heading(self) -> str:
        return f"@@ {self.function}, line {self.line} @@" if self.function else f"@@ line {self.line} @@"

    def within(self, room: int) -> tuple[str, ...]:
        """At most `room` of its lines. Context goes first, and both sides of the change keep a share."""
        if len(self.lines) <= room:
            return self.lines
        removed = [line for line in self.lines if line[0] == "-"]
        added = [line for line in self.lines if line[0] == "+"]
        room -= 1  # for the mark that says that it was cut
        removed = removed[: max(room // 2, room - len(added))]
        added = added[: room - len(removed)]
        return (*removed, *added, " …")


@dataclass(frozen=True)
class Changes:
    """What changed from one version of a file to another.

    Names of kernels, functions and constants, and the hunks, are the author's own text.
    """

    extent: Extent
    toolchains_added: tuple[str, ...] = ()
    toolchains_dropped: tuple[str, ...] = ()
    techniques_added: tuple[str, ...] = ()
    techniques_dropped: tuple[str, ...] = ()
    kernels_added: tuple[str, ...] = ()
    kernels_removed: tuple[str, ...] = ()
    kernels_rewritten: tuple[str, ...] = ()  # changed at all, themselves or through what they use
    constants: tuple[ConstantChange, ...] = ()
    host_functions: tuple[str, ...] = ()  # those that changed, such as the launch
    hunks: tuple[Hunk, ...] = ()  # the most telling few, kernels first
    remark: str = ""  # why only lines could be compared. It quotes nothing of the files
    gpu_functions: tuple[FunctionChange, ...] = ()  # the changes behind `kernels_rewritten`

    def excerpt(self, most_lines: int) -> str:
        """Text for a `diff` code block. A long hunk is cut short, to leave room for the next."""
        lines: list[str] = []
        for number, hunk in enumerate(self.hunks):
            room = most_lines - len(lines) - 1
            if room < min(len(hunk.lines), 3):
                break
            if self.hunks[number + 1 :] and room >= 12:
                room = room * 3 // 5
            lines += [hunk.heading, *hunk.within(room)]
        return "\n".join(lines)
