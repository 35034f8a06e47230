"""Conditions in Python that are settled before the file runs, such as `if USE_GRAPHS:` after `USE_GRAPHS = False`."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def statements_in(body: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Statements at any depth. Much quicker than `ast.walk`, which visits expressions too."""
    stack = list(body)
    while stack:
        node = stack.pop()
        yield node
        for block in blocks_of(node):
            stack += block


def blocks_of(node: ast.AST) -> list[list[ast.AST]]:
    """The lists of statements directly inside a node."""
    return [getattr(node, name) for name in _block_names(node._fields)]


@cache
def _block_names(fields: tuple[str, ...]) -> list[str]:
    return [name for name in _BLOCKS if name in fields]


def targets_of(node: ast.AST) -> list[ast.expr]:
    """What a statement assigns to."""
    match node:
        case ast.Assign(targets=targets):
            return [each for target in targets for each in _unpacked(target)]
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target) | ast.For(target=target):
            return _unpacked(target)
    return []


def _unpacked(target: ast.expr) -> list[ast.expr]:
    return list(target.elts) if isinstance(target, ast.Tuple) else [target]


class Switches:
    """The top-level names that are given one constant and never another value."""

    def __init__(self, top_level: Sequence[ast.stmt]) -> None:
        self._top_level = top_level
        self._values: dict[str, Any] = {}
        for node in top_level:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value))
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant(value=value))
                ):
                    self._values[name] = value

    @cached_property
    def _bindings(self) -> Counter[str]:
        """How often each name is bound. Most files test no constant, and never need it."""
        names: list[str] = []
        for node in statements_in(self._top_level):
            names += [target.id for target in targets_of(node) if isinstance(target, ast.Name)]
            if isinstance(node, ast.FunctionDef):
                names += [each.arg for each in (*node.args.args, *node.args.kwonlyargs)]
            elif isinstance(node, ast.Global):
                names += node.names
        return Counter(names)

    def truth(self, test: ast.expr) -> bool | None:
        """Whether a condition holds, or None where only running it would tell."""
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.truth(operand)
                return None if inner is None else not inner
            case ast.BoolOp(op=operator, values=values):
                decisive = isinstance(operator, ast.Or)  # True settles `or`, and False `and`
                truths = [self.truth(each) for each in values]
                if decisive in truths:
                    return decisive
                return None if None in truths else not decisive
            case ast.Call(func=ast.Attribute(attr="const_expr"), args=[operand]):
                return self.truth(operand)
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as comparison], comparators=[right]):
                sides = self._known(left) + self._known(right)
                if len(sides) < 2:
                    return None
                are_equal = bool(sides[0] == sides[1])
                return are_equal if isinstance(comparison, ast.Eq) else not are_equal
        return next(map(bool, self._known(test)), None)

    def _known(self, node: ast.expr) -> list[Any]:
        """A list of the node's value, or an empty one. None could be the value itself."""
        if isinstance(node, ast.Constant):
            return [node.value]
        if isinstance(node, ast.Name) and node.id == "__name__":
            return ["submission"]
        if isinstance(node, ast.Name) and node.id in self._values and self._bindings[node.id] == 1:
            return [self._values[node.id]]
        return []
