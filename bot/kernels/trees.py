"""Runs tree-sitter against a deadline, because it recovers from errors slowly."""

import time

from tree_sitter import Language, Node, Parser, Range

from bot.kernels.lines import Span

_CHUNK = 1024


def parse_tree(language: Language, data: bytes, span: Span, deadline: float) -> Node:
    """The tree of one span of `data`. Raises TimeoutError once `time.thread_time()` passes the deadline."""

    def read(offset: int, _: object) -> bytes:
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    tree = Parser(language, included_ranges=[Range((0, 0), (0, 0), *span)]).parse(read)
    if time.thread_time() >= deadline:
        raise TimeoutError
    return tree.root_node
