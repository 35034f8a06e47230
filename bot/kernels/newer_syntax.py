"""Rewrites the syntax of Python 3.12 and 3.13, which KernelBot's runners accept, for an older `ast` to read."""

import re
import time
from collections.abc import Iterator
from functools import cache

import tree_sitter_python
from tree_sitter import Language, Node

from bot.kernels.trees import parse_tree

MOST_SECONDS = 1  # of processor time
# tree-sitter-python crashes the process on some 380 nested blocks. Python itself allows 100.
_MOST_INDENTS = 250
_INDENT = re.compile(r"^[ \t\f]*(?:\\\n[ \t\f]*)*", re.MULTILINE)


def in_older_syntax(text: str) -> str:
    """Rewrites ASCII `text` so that an older Python can parse it.

    Every offset is kept, though a line break in what is rewritten is lost. Raises TimeoutError.
    """
    if len(set(_INDENT.findall(text))) > _MOST_INDENTS:
        return text
    data = bytearray(text, "ascii")
    tree = parse_tree(_python(), bytes(data), (0, len(data)), time.thread_time() + MOST_SECONDS)
    for start, end, stand_in in _stand_ins(tree):
        data[start:end] = stand_in.ljust(end - start)[: end - start]
    return data.decode()


def _stand_ins(tree: Node) -> Iterator[tuple[int, int, bytes]]:
    stack = [tree]
    while stack:
        node = stack.pop()
        children = node.named_children
        if node.type == "interpolation":  # an f-string's field, which may now hold any quote, a comment or a backslash
            yield node.start_byte, node.end_byte, b""
            continue
        parameters = node.child_by_field_name("type_parameters")
        if parameters:
            yield parameters.start_byte, parameters.end_byte, b""
        elif _is_type_alias(node):
            yield node.start_byte, children[-1].start_byte, b"0,"  # which leaves an expression that does nothing
        stack += children


def _is_type_alias(node: Node) -> bool:
    """The grammar also takes `type(x).y = 1` for one."""
    return node.type == "type_alias_statement" and node.children[0].end_byte < node.children[1].start_byte


@cache
def _python() -> Language:
    return Language(tree_sitter_python.language())
