"""Keeps the names of the first release importable where they were. Nothing in the product uses them.

`bot/compat/table.py` says where each lives. The other modules here hold those whose arguments have changed.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType

from bot.compat.table import MOVED, RENAMED


def install() -> None:
    """Makes `import` consult the table."""
    sys.meta_path.insert(0, _Finder())


def _find_name(old_module: str, name: str) -> object:
    if renamed := RENAMED.get(f"{old_module}:{name}"):
        return resolve_name(renamed)
    if not name.startswith("_"):
        for new_module in map(import_module, MOVED[old_module]):
            if name in vars(new_module):
                return vars(new_module)[name]
    raise AttributeError(f"module {old_module!r} has no attribute {name!r}")


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _StillThere(name, spec.origin)
            return spec
        is_package = any(old.startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, _Gone(name, __file__), is_package=is_package)


class _StillThere(SourceFileLoader):
    """Loads a module as usual, and looks in the table for any name that it has lost."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_find_name, self.name)


class _Gone(SourceFileLoader):
    """Makes a module that has only the names in the table."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_find_name, self.name)
