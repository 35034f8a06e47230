"""What test modules share lives in helper modules and conftest files."""

import ast

from tests.helpers import ROOT


def imported_test_modules(source):
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module or ''}.{alias.name}" for alias in node.names]
    return [name for name in names if any(part.startswith("test_") for part in name.split("."))]


def test_nothing_imports_a_test_module():
    paths = [*ROOT.glob("tests/**/*.py"), *ROOT.glob("bench/**/*.py")]
    assert len(paths) > 50
    assert [(path, name) for path in paths for name in imported_test_modules(path.read_text())] == []


def test_each_way_to_import_one_is_found():
    source = "import tests.test_a\nfrom tests.test_b import x\nfrom . import test_c\nfrom tests import helpers"
    assert imported_test_modules(source) == ["tests.test_a", "tests.test_b.x", ".test_c"]
