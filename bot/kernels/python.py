"""The Python of a submission: its definitions, its imports, and the parts that never run."""

import ast
import re
from collections.abc import Sequence

from bot.kernels.catalogue import TOOLCHAINS
from bot.kernels.definitions import WORD, Definition, Role
from bot.kernels.lines import Span
from bot.kernels.switches import Switches, blocks_of, targets_of
from bot.kernels.syntax import ParsedSection, Syntax

_NAME = re.compile(r"(?:async|def|class|[\s\\])*?(?:def|class)[\s\\]+(\w+)")
_DOTTED = re.compile(r"[\w.]*")
_MESSAGE = re.compile(r"(?:print|warnings\.warn|sys\.std\w+\.write|_?log(?:ger|ging)?(?:\.\w+)?)\(")
_OPERATOR_NAME = re.compile(r"::(\w+)[\"']")
_CALLED_FOR_YOU = re.compile(r"__\w+__|forward")
_MUTATORS = (".append", ".extend", ".insert", ".add", ".update", ".setdefault")
_DECORATORS = {
    decorator: (toolchain.name, role)
    for toolchain in TOOLCHAINS.values()
    for role, decorators in ((Role.KERNEL, toolchain.kernel_decorators), (Role.DEVICE, toolchain.device_decorators))
    for decorator in decorators
}


def _sets_a_local(node: ast.AST) -> bool:
    if type(node) is ast.AugAssign:
        return type(node.target) is ast.Name
    return type(node) is ast.Assign and len(node.targets) == 1 and type(node.targets[0]) is ast.Name


class PythonOutline:
    """Walks a file's statements once, and keeps what it learns as attributes."""

    def __init__(self, syntax: Syntax) -> None:
        self._text = syntax.text
        self.definitions = [Definition("", Role.HOST, 0, len(syntax.text))]  # the module, then in the file's order
        self.imports: dict[str, str] = {}  # the full name behind each imported one
        self.docstrings: list[Span] = []  # and old code parked in quotes
        self.idle: list[Span] = []  # what never runs, or is no evidence: imports and messages
        self.nesting: list[int] = []  # each statement's depth, which is all that indentation means
        self._switches = Switches([node for section in syntax.sections for node in section.body])
        has_left = False
        for section in syntax.sections:
            self._start, self._span = section.start, section.span
            has_left = self._block(section.body, self.definitions[0], 0, has_left=has_left)
        self._drop_redefined(syntax.sections)

    def _block(self, body: Sequence[ast.AST], owner: Definition, depth: int, *, has_left: bool = False) -> bool:
        """Returns whether a statement has left the block, so that what follows never runs."""
        for node in body:
            if owner.name and not has_left and _sets_a_local(node):  # most statements, and they tell nothing
                self.nesting.append(depth)
            elif isinstance(node, ast.stmt):
                if has_left:
                    self.idle.append(self._span(node))
                self._statement(node, owner, depth)
                has_left |= isinstance(node, ast.Return | ast.Raise | ast.Continue | ast.Break)
            else:
                self._children(node, owner, depth)
        return has_left

    def _children(self, node: ast.AST, owner: Definition, depth: int) -> None:
        for block in blocks_of(node):
            self._block(block, owner, depth + 1)
            self.nesting.append(-1)

    def _statement(self, node: ast.stmt, owner: Definition, depth: int) -> None:
        span = self._span(node)
        match node:
            case ast.Expr(value=ast.Constant() | ast.JoinedStr()):
                self.docstrings.append(span)
                return
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                owner = self._define(node, owner)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Raise() | ast.Assert():
                self.idle.append(span)
            case ast.Expr() if _MESSAGE.match(self._text, span[0]):
                self.idle.append(span)
            case ast.Global(names=names):
                owner.writes.update(names)
                self.idle.append(span)
            case ast.If() | ast.While():
                self._drop_dead_branch(node)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr():
                self._assign(node, owner)
        self.nesting.append(depth)
        self._children(node, owner, depth)

    def _drop_dead_branch(self, node: ast.If | ast.While) -> None:
        truth = self._switches.truth(node.test)
        if truth is None:
            return
        dead = node.orelse if truth else node.body
        if dead:
            start, _ = self._span(dead[0])
            _, end = self._span(dead[-1])
            self.idle.append((start, end))

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, owner: Definition) -> Definition:
        signature_at = self._start(node)
        as_typed = _NAME.match(self._text, signature_at)
        name = as_typed[1] if as_typed else node.name
        definition = Definition(name, Role.HOST, *self._span(node), owner, signature_at=signature_at)
        definition.comes_with_parent = bool(owner.name and _CALLED_FOR_YOU.fullmatch(name))
        definition.other_names.update(_OPERATOR_NAME.findall(self._text, definition.start, signature_at))
        if owner.is_on_gpu:
            definition.role, definition.toolchain = Role.DEVICE, owner.toolchain
        for decorator in node.decorator_list:
            first, *rest = self._dotted(decorator).split(".")
            full_name = self.imports.get(first, first).split(".") + rest
            known = _DECORATORS.get(".".join(full_name[-2:]))
            if known:
                definition.toolchain, definition.role = known
        # TileLang's custom is to call every kernel `main`, so only its factory tells it from the others.
        if definition.role == Role.KERNEL and name == "main" and owner.name:
            definition.name = owner.name
            definition.other_names.add(name)
        self.definitions.append(definition)
        return definition

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.idle.append(self._span(node))
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                self.imports[alias.asname or alias.name] = f"{node.module}.{alias.name}"
            else:
                package = alias.name.partition(".")[0]
                self.imports[alias.asname or package] = alias.name if alias.asname else package

    def _assign(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr, owner: Definition) -> None:
        """At the top level, a statement that sets or changes a name is a definition of it."""
        targets = [node.value] if isinstance(node, ast.Expr) else targets_of(node)
        paths = [self._dotted(target) for target in targets]
        if isinstance(node, ast.Expr) and not paths[0].endswith(_MUTATORS):
            return
        names = [path.partition(".")[0] for path in paths]
        is_imported = any(name in self.imports for name in names)
        if is_imported and not all(isinstance(target, ast.Name) for target in targets):
            if isinstance(node, ast.Assign):
                owner.installs.update(WORD.findall(self._text, *self._span(node.value)))
        elif owner.name:
            for name, target in zip(names, targets, strict=True):
                if isinstance(target, ast.Subscript):
                    owner.writes.add(name)
        elif names:
            data = Definition(names[0], Role.DATA, *self._span(node), owner, other_names=set(names))
            self.definitions.append(data)

    def _drop_redefined(self, sections: Sequence[ParsedSection]) -> None:
        """Of two top-level functions with one name only the later runs, unless the earlier was put aside first."""
        unused: dict[str, Span] = {}
        top_level = [(node, section.span(node)) for section in sections for node in section.body]
        for node, span in top_level:
            if isinstance(node, ast.FunctionDef):
                if node.name in unused:
                    self.idle.append(unused[node.name])
                unused[node.name] = span
            elif unused and not isinstance(getattr(node, "value", None), ast.Constant):
                for name in WORD.findall(self._text, *span):
                    unused.pop(name, None)

    def _dotted(self, node: ast.expr) -> str:
        """The dotted name that an expression starts with."""
        found = _DOTTED.match(self._text, self._start(node))
        return found[0] if found else ""
