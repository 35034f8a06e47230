"""The definitions in CUDA or HIP code, by tree-sitter."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise

import tree_sitter_cuda
from tree_sitter import Language, Node

from bot.kernels.definitions import WORD, Definition, Role, Unreadable
from bot.kernels.lines import Span, blanked
from bot.kernels.reuse import reused
from bot.kernels.trees import parse_tree

MOST_SECONDS = 1  # of processor time
_MOST_ANGLES = 100  # in one statement. Each may open a template, and the parser keeps every reading in memory
_NO_ANGLE_OR_END = bytes(byte for byte in range(256) if byte not in b"<;{}")

_STRING_OR_COMMENT = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'\\?"'""")
_DIRECTIVE = re.compile(r"#[ \t]*(if|el|endif)\w*(.*)")
_BRACE = re.compile("[{}]")
_NEVER = re.compile(r"if(?: constexpr)? ?\( ?(?:false|0) ?(?:&&[^{};]{0,200})?\)\s*\{")
# The grammar takes these for the function's name.
_ATTRIBUTE = re.compile(
    r"__(?:launch_bounds|cluster_dims|maxnreg|attribute|align)__\s*\((?:[^()]|\((?:[^()]|\([^()]{0,99}\)){0,99}\)){0,199}\)"
)
_KERNEL_START = re.compile(
    r'^(?:template ?<[^;{}]{0,300}>\s*)?(?:extern "C" |static )?__global__[^;{}\\]{0,3000}\{', re.MULTILINE
)
# What follows such a brace cannot go on with the statement before it, as `else` would.
_BETWEEN_DEFINITIONS = re.compile(
    r"\};?\s*\n(?=[ \t]*(?:template|static|inline|extern|struct|void|torch::Tensor|__global__|__device__|__host__)\b)"
)
_MACRO = re.compile(r"#[ \t]*define[ \t]+(\w+)(\([^()\n]*\))?((?:.*\\\n)*.*)")
_KERNEL_IN_MACRO = re.compile(r"__global__[^{;]{0,300}?\bvoid\b[\s\\]+(\w+)([\w #]{0,80})\(")
_QUALIFIER = re.compile(r"__(?:launch_bounds|cluster_dims|maxnreg|attribute|global|device|forceinline)__")
_MOST_MACROS = 30
_BINDINGS = re.compile(r"(?:PYBIND11_MODULE|TORCH_LIBRARY)\w*\s*\(")
_BINDING = re.compile(r"\.(?:def|impl)\w*\(\s*\"(\w+)")
_CONTAINERS = re.compile(
    r"translation_unit|ERROR|namespace_definition|linkage_spec.*|declaration_list|preproc_(if|el).*"
)


def comments_in(code: str) -> Iterator[Span]:
    """Where the comments of C++ code are."""
    return (found.span() for found in _STRING_OR_COMMENT.finditer(code) if found[0][0] == "/")


def switched_off(code: str) -> Iterator[Span]:
    """What is under `#if 0` or `if (false)`."""
    yield from _under_if_zero(code)
    never = _NEVER.search(code)
    while never:
        end = _end_of_block(code, never.end())
        yield never.end(), end
        never = _NEVER.search(code, end)


def _under_if_zero(code: str) -> Iterator[Span]:
    depth = start = 0
    for directive in _DIRECTIVE.finditer(code):
        keyword, condition = directive.groups()
        if depth == 0:
            if condition.strip() == "0":
                depth = 1
                start = directive.end()
        elif keyword == "if":
            depth += 1
        elif depth == 1:  # its own `#else`, `#elif` or `#endif`
            depth = 0
            yield start, directive.start()
        elif keyword == "endif":
            depth -= 1


def _end_of_block(code: str, start: int) -> int:
    """The offset of the brace that closes the block around `start`, or else the code's end."""
    depth = 1
    for brace in _BRACE.finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return len(code)


def cpp_definitions(code: str, strings: Sequence[Span]) -> Iterator[Definition]:
    """The definitions outside any function, in order.

    `code` has no comments, and nothing outside `strings`.
    """
    if b"<" * (_MOST_ANGLES + 1) in code.encode().translate(None, _NO_ANGLE_OR_END):
        raise RecursionError
    confusing = [*(found.span() for found in _ATTRIBUTE.finditer(code)), *_partial_alternatives(code)]
    macro_uses = list(_qualifying_macros(code))
    confusing += [span for span, body in macro_uses if "void" not in body]
    marks = sorted(start for (start, _), body in macro_uses if "__global__" in body)
    data = blanked(code, confusing).encode("ascii", errors="replace")  # so that bytes are characters
    deadline = time.thread_time() + MOST_SECONDS
    units = {unit: _by_sections(code, data, unit, deadline) for unit in _units(code, strings)}
    deadline = time.thread_time() + MOST_SECONDS  # a unit that is parsed again is not charged twice
    for (start, end), faultless in units.items():
        found = list(_definitions(code, _parse(data, (start, end), deadline))) if faultless is None else faultless
        may_lack_kernel = _count_kernels(found) < code.count("__global__", start, end)
        cuts = [each.start() for each in _KERNEL_START.finditer(code, start, end)] if may_lack_kernel else []
        if _count_kernels(found) < len(cuts):
            # An error has swallowed a kernel, so start afresh at each.
            afresh: list[Definition] = []
            for first, last in pairwise([start, *cuts, end]):
                if first < last:
                    afresh += _definitions(code, _parse(data, (first, last), deadline))
            found = max(found, afresh, key=_count_kernels)
        for each in found:
            _settle_macros(code, each, marks)
        yield from found


def _by_sections(code: str, data: bytes, unit: Span, deadline: float) -> list[Definition] | None:
    """A unit's definitions, parsed a few at a time so that an edit leaves the others as they were.

    None if there is an error, since how the parser recovers depends on all that is around it.
    """
    found = []
    for start, end in _sections(code, unit):
        in_section = _faultless_definitions(code[start:end], data[start:end], deadline=deadline)
        if in_section is None:
            return None
        found += [_moved(each, start) for each in in_section]
    return found


def _sections(code: str, unit: Span) -> Iterator[Span]:
    start, end = unit
    counted = start
    depth = 0
    for gap in _BETWEEN_DEFINITIONS.finditer(code, start, end):
        depth += code.count("{", counted, gap.end()) - code.count("}", counted, gap.end())
        counted = gap.end()
        if depth == 0:
            yield start, counted
            start = counted
    yield start, end


@reused
def _faultless_definitions(code: str, data: bytes, *, deadline: float) -> list[Definition] | None:
    tree = _parse(data, (0, len(data)), deadline)
    return None if tree.has_error else list(_definitions(code, tree))


def _moved(definition: Definition, offset: int) -> Definition:
    """A copy of what `_definitions` found, which may be changed."""
    start, end, names = definition.start + offset, definition.end + offset, set(definition.other_names)
    return Definition(definition.name, definition.role, start, end, is_cpp=True, signature_at=start, other_names=names)


def _qualifying_macros(code: str) -> Iterator[tuple[Span, str]]:
    """The uses of macros that stand for a function's qualifiers, each with what it stands for."""
    macros = (each for each in _MACRO.finditer(code) if _QUALIFIER.search(each[3]) and "{" not in each[3])
    for macro in islice(macros, _MOST_MACROS):
        arguments = r"\s*\((?:[^()]|\([^()]{0,99}\)){0,199}\)" if macro[2] else r"\b"
        for use in re.compile(macro[1] + arguments).finditer(code, macro.end()):
            before = code[max(0, use.start() - 200) : use.start()].rpartition("\n")[2]
            if "#" not in before and not re.search(r"\w\Z", before):
                yield use.span(), macro[3]


def _settle_macros(code: str, definition: Definition, marks: Sequence[int]) -> None:
    """Makes a kernel of a function that a macro marks as one, and of a macro that defines one."""
    if definition.role == Role.HOST and marks:
        body = code.find("{", definition.start, definition.end)
        line = code.rfind("\n", 0, definition.start)
        if bisect_left(marks, line) < bisect_left(marks, body):
            definition.role = Role.KERNEL
    elif definition.role == Role.DATA and code.startswith("#", definition.start):
        macro = _MACRO.match(code, definition.start)
        kernel = _KERNEL_IN_MACRO.search(_ATTRIBUTE.sub("", macro[3])) if macro and "{" in macro[3] else None
        if macro and kernel:
            definition.role = Role.KERNEL
            if kernel[1] in WORD.findall(macro[2] or ""):  # named by an argument, so it goes by the macro's name
                names = re.findall(rf"{macro[1]}\(\s*([^\W\d]\w*)", code)
                definition.other_names.update(set(names) - {kernel[1]})
            else:
                definition.name = kernel[1]
                definition.other_names.update(re.findall(rf"{kernel[1]}\w*", code) if "##" in kernel[2] else ())


def _definitions(code: str, tree: Node) -> Iterator[Definition]:
    stack = [tree]
    while stack:
        node = stack.pop()
        if _CONTAINERS.fullmatch(node.type):
            stack += reversed(node.named_children)
        elif _BINDINGS.match(code, node.start_byte):
            yield from _bindings(code, node)
        else:
            definition = _definition(code, node)
            if definition:
                yield definition


def _count_kernels(definitions: Sequence[Definition]) -> int:
    return sum(each.role == Role.KERNEL for each in definitions)


def _partial_alternatives(code: str) -> Iterator[Span]:
    """The grammar needs whole statements under `#if`. Where there is half a signature or call, keep one branch."""
    open_groups: list[list[re.Match[str]]] = []
    for directive in _DIRECTIVE.finditer(code):
        if directive[1] == "if":
            open_groups.append([directive])
        elif open_groups and directive[1] == "el":
            open_groups[-1].append(directive)
        elif open_groups:
            first, second, *_ = (*open_groups.pop(), directive)
            branch_end = code[max(first.end(), second.start() - 200) : second.start()]
            last_line = branch_end.rstrip().rpartition("\n")[2]
            if last_line and not last_line.endswith((";", "}")) and "#" not in last_line:
                yield from (first.span(), (second.start(), directive.end()))


def _units(code: str, strings: Sequence[Span]) -> list[Span]:
    """What to parse at once: a function may span several strings, but a fragment must not swallow the next kernel."""
    units: list[Span] = []
    depth = 0
    for start, end in strings:
        if depth > 0 and code.find("__global__", start, end) < 0:
            units[-1] = units[-1][0], end
        else:
            units.append((start, end))
            depth = 0
        depth += code.count("{", start, end) - code.count("}", start, end)
    return units


def _definition(code: str, node: Node) -> Definition | None:
    start, end = node.start_byte, node.end_byte
    while node.type == "template_declaration" and node.named_children:
        node = node.named_children[-1]
    names = [_name(code, each) for each in node.children_by_field_name("declarator") or [node]]
    body = node.child_by_field_name("body")
    if node.type == "function_definition" and body:
        role = _role_of_function(code[start : body.start_byte])
    elif _is_prototype(node) or node.type in ("preproc_include", "template_instantiation"):
        role, names = Role.DATA, [""]
    elif names[0]:
        role = Role.DEVICE if body and "__device__" in code[start:end] else Role.DATA
    else:
        return None
    return Definition(names[0], role, start, end, is_cpp=True, signature_at=start, other_names=set(names))


def _role_of_function(signature: str) -> Role:
    if "__global__" in signature:
        return Role.KERNEL
    if "DEVICE" in signature.upper():
        return Role.DEVICE
    return Role.HOST


def _bindings(code: str, node: Node) -> Iterator[Definition]:
    """Each gives a function a name in Python, which is no use of that function."""
    found = list(_BINDING.finditer(code, node.start_byte, node.end_byte))
    edges = [*(each.start() for each in found), node.end_byte]
    for binding, (start, end) in zip(found, pairwise(edges), strict=True):
        yield Definition(binding[1], Role.HOST, start, end, is_cpp=True, signature_at=start)


def _is_prototype(node: Node) -> bool:
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type != "function_declarator":
        declarator = declarator.child_by_field_name("declarator")
    return node.type == "declaration" and declarator is not None


def _name(code: str, node: Node | None) -> str:
    while node and node.child_count:
        is_wrapper = node.type in ("reference_declarator", "parenthesized_declarator")
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (node.named_child(0) if is_wrapper else None)
    return code[node.start_byte : node.end_byte] if node else ""


def _parse(data: bytes, span: Span, deadline: float) -> Node:
    try:
        return parse_tree(_cuda(), data, span, deadline)
    except TimeoutError:
        raise Unreadable(f"Its C++ could not be parsed in {MOST_SECONDS} s.") from None


@cache
def _cuda() -> Language:
    return Language(tree_sitter_cuda.language())
