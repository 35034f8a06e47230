"""The toolchains, techniques and libraries that can be detected, as catalogue.toml states them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Signs:
    """Patterns, of which any one is evidence. catalogue.toml explains each kind."""

    cpp: Sequence[str] = ()
    dsl: Sequence[str] = ()
    host: Sequence[str] = ()
    python: Sequence[str] = ()
    above_one: Sequence[str] = ()
    switched_on: Sequence[str] = ()
    packages: Sequence[str] = ()


@dataclass(frozen=True)
class Toolchain:
    """A language or library that kernels are written in, such as Triton."""

    name: str
    title: str
    meaning: str
    is_cpp: bool = False
    kernel_decorators: Sequence[str] = field(default=(), compare=False)
    device_decorators: Sequence[str] = field(default=(), compare=False)
    mark: str = ""
    needs: str = ""  # as for a technique


@dataclass(frozen=True)
class Technique:
    """A way to make a kernel faster, and the signs that a file uses it."""

    name: str
    title: str
    group: str
    meaning: str  # one sentence: what it is, and why it makes a kernel faster
    evidence: Signs = field(compare=False, repr=False)
    needs: str = ""  # the hardware that it takes, as the GPUs in catalogue.toml list it
    is_advisable: bool = True  # worth suggesting to someone who lacks it

    @property
    def is_strategy(self) -> bool:
        """Whether it is a choice of design, rather than an instruction or a setting."""
        return self.group == "Strategy"


_DATA = tomllib.loads(files("bot.kernels").joinpath("catalogue.toml").read_text(encoding="utf-8"))
TOOLCHAINS: Mapping[str, Toolchain] = {name: Toolchain(name, **facts) for name, facts in _DATA["toolchain"].items()}
TECHNIQUES: Mapping[str, Technique] = {
    name: Technique(name, **facts | {"evidence": Signs(**facts.get("evidence", {}))})
    for name, facts in _DATA["technique"].items()
}
STRATEGIES: Mapping[str, Technique] = {name: each for name, each in TECHNIQUES.items() if each.is_strategy}
LIBRARIES: Mapping[str, Signs] = {name: Signs(**signs) for name, signs in _DATA["library"].items()}
CALLS: Mapping[str, Sequence[str]] = _DATA["call"]
STAGES: Mapping[str, Sequence[str]] = _DATA["stage"]
_GPU_NAME = re.compile(r"([A-Z]+\d+)X?(?:X(\d+))?(?:[_-]\w+)?")  # as in MI355X, MI300x8 and B200_Nebius


def runs_on(tag: str, gpu: str) -> bool:
    """Whether a GPU, as KernelBot names it, can do a technique, strategy or toolchain. No, if either is unknown."""
    known = TECHNIQUES.get(tag) or TOOLCHAINS.get(tag)
    name = _GPU_NAME.fullmatch(_DATA["fleet"].get(gpu.upper(), gpu.upper()))
    if not known or not name or name[1] not in _DATA["gpu"]:
        return False
    if known.needs == "several":
        return int(name[2] or 1) > 1
    return not known.needs or known.needs in _DATA["gpu"][name[1]]
