"""The toolchains, techniques and libraries that can be detected, as catalogue.toml states them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Signs:
    """Patterns, of which any one is evidence. catalogue.toml explains each kind."""

    cpp: Sequence[str] = ()
    dsl: Sequence[str] = ()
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


@dataclass(frozen=True)
class Technique:
    """A way to make a kernel faster, and the signs that a file uses it."""

    name: str
    title: str
    group: str
    meaning: str  # one sentence: what it is, and why it makes a kernel faster
    evidence: Signs = field(compare=False, repr=False)


_DATA = tomllib.loads(files("bot.kernels").joinpath("catalogue.toml").read_text(encoding="utf-8"))
TOOLCHAINS: Mapping[str, Toolchain] = {name: Toolchain(name, **facts) for name, facts in _DATA["toolchain"].items()}
TECHNIQUES: Mapping[str, Technique] = {
    name: Technique(name, **facts | {"evidence": Signs(**facts.get("evidence", {}))})
    for name, facts in _DATA["technique"].items()
}
LIBRARIES: Mapping[str, Signs] = {name: Signs(**signs) for name, signs in _DATA["library"].items()}
