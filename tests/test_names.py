"""A name has one meaning, and a module is imported by the name of its file."""

import ast
from collections import defaultdict
from functools import cache

from tests.helpers import ROOT

OWN = ("bot", "cogs")


@cache
def modules(*folders):
    """Each file's syntax tree, but for those that keep released names."""
    paths = [path.relative_to(ROOT) for folder in folders for path in ROOT.glob(f"{folder}/**/*.py")]
    assert len(paths) > 50
    return {path: ast.parse((ROOT / path).read_bytes()) for path in paths if "compat" not in path.parts}


def imported_modules(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def has_a_file(module):
    path = ROOT.joinpath(*module.split("."))
    return path.with_suffix(".py").exists() or (path / "__init__.py").exists()


def test_no_two_public_classes_share_a_name():
    """The reference of the JSON lists types by their names alone."""
    homes = defaultdict(list)
    for path, tree in modules(*OWN).items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_nothing_imports_a_module_by_an_old_name():
    trees = modules(*OWN) | modules("tests", "bench")
    imports = {(str(path), module) for path, tree in trees.items() for module in imported_modules(tree)}
    own = [(path, module) for path, module in imports if module.partition(".")[0] in OWN]
    assert [(path, module) for path, module in own if not has_a_file(module)] == []
