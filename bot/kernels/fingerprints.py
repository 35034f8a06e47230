"""Fingerprints of code, which renaming, comments, spacing and line endings do not change.

A file is one stream of tokens, with the code in its strings read like any other. Each run of tokens is hashed, with a
name of the author's standing only for where else it occurs in that run. The hashes that end in zeros are kept, so two
files keep the same ones of the code that they share.
"""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.kernels.analysis import MOST_BYTES
from bot.kernels.lines import source_text
from bot.kernels.reuse import LINES_KEPT

# Raise it when the same file would get other fingerprints.
VERSION = 1

RUN = 24  # tokens
_ONE_IN = 8
_MOST_NUMBERS = 6  # in a run. With more it is a table, such as that of the problem's shapes

Prints = NDArray[np.int32]  # sorted, each once
_Codes = NDArray[np.uint32]  # one for each token

_PYTHON_LINE = re.compile(r"\n[ \t]*(?:def \w+\s*\(|import \w|from [\w.]+ import\b)")
# Closing quotes are optional, or an unclosed string would be scanned again from each quote within it.
_ONE_LINE_STRING = r""""(?:[^"\\\n]+|\\.)*"?|'(?:[^'\\\n]+|\\.)*'?"""
_LONG_STRING = r'''"""(?:[^"\\]+|\\.|"(?!""))*"{0,3}''' + r"""|'''(?:[^'\\]+|\\.|'(?!''))*'{0,3}"""
_IN_PYTHON = re.compile(rf"#[^\n]*|{_LONG_STRING}|{_ONE_LINE_STRING}", re.DOTALL)
_DIRECTIVE = r"[ \t]*(?:include|define|undef|pragma|if|ifdef|ifndef|elif|else|endif)\b"
_IN_CPP = re.compile(rf'"(?:[^"\\\n]+|\\.)*"?|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|#(?=[ \t])(?!{_DIRECTIVE})[^\n]*')
_STRING_PREFIX = re.compile(r"\b[rRfFbB]{1,2}\Z")
_TOKEN = re.compile(r"\w+|[^\s\\]")
_A_NAME = re.compile(r"(?!__)[^\W\d]")  # intrinsics and attributes start with two underscores
# A string after one of these is a value. Any other is a docstring.
_BEFORE_A_VALUE = re.compile(r"(?:[=(\[{,+%\\]|\b(?:return|else))\Z")

# Words that no author chose. Nor did they choose what follows one of the libraries.
_LIBRARY_WORDS = "tl triton torch cute cutlass gl hl nvcuda wmma std at threadIdx blockIdx blockDim gridDim"
_CPP_WORDS = (
    "asm auto bool char const constexpr do double float half half2 int long short signed sizeof static static_cast "
    "struct switch template typename reinterpret_cast uint2 uint4 float2 float4 uint8_t uint16_t uint32_t uint64_t "
    "int64_t size_t unsigned using void volatile define pragma unroll include"
)
_LIBRARIES = frozenset(_LIBRARY_WORDS.split())
_KEYWORDS = frozenset([*keyword.kwlist, *_CPP_WORDS.split()])
_OTHER, _NUMBER, _LIBRARY, _NAME = range(4)
_WEIGHTS = np.frombuffer(b"".join(blake2b(bytes([n]), digest_size=8).digest() for n in range(RUN)), "<u8") | 1


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What is compared of one file. It is as secret as the code."""

    prints: Prints
    whole: int  # the same for files that differ only in names, comments and spacing


NO_FINGERPRINTS = Fingerprints(np.zeros(0, np.int32), 0)


def fingerprint(source: bytes) -> Fingerprints:
    """Never raises. A file over the limit, or of only a few tokens, has none."""
    return fingerprint_all([source])[0]


def fingerprint_all(sources: Iterable[bytes]) -> list[Fingerprints]:
    """The same for several, which is quicker where they have lines in common."""
    # Not kept any longer: how quickly a file is done must tell nothing of anyone else's.
    token_code = lru_cache(LINES_KEPT)(_token_code)

    @lru_cache(LINES_KEPT)
    def line_codes(line: str) -> bytes:
        return b"".join(map(token_code, _TOKEN.findall(line)))

    texts = (_without_comments(source_text(source)) if len(source) <= MOST_BYTES else "" for source in sources)
    return [_of_tokens(np.frombuffer(b"".join(map(line_codes, text.split("\n"))), "<u4")) for text in texts]


def _token_code(token: str) -> bytes:
    """A hash, whose last two bits say what kind of token it is."""
    kind = _OTHER
    if token[0].isdigit():
        kind = _NUMBER
    elif token in _LIBRARIES:
        kind = _LIBRARY
    elif _A_NAME.match(token) and token not in _KEYWORDS:
        kind = _NAME
    return (crc32(token.encode()) & ~3 | kind).to_bytes(4, "little")


def _of_tokens(codes: _Codes) -> Fingerprints:
    if len(codes) < RUN:
        return NO_FINGERPRINTS
    fixed, gaps = _without_names(codes)
    hashes = np.zeros(len(codes) - RUN + 1, np.uint64)
    seen = fixed.copy()
    for offset, weight in enumerate(_WEIGHTS):
        # A name's earlier use counts only if it is within the run.
        seen[(gaps == offset).nonzero()] += np.uint64(offset)
        hashes += seen[offset : offset + len(hashes)] * weight
    hashes >>= np.uint64(29)  # the high bits are the well mixed ones
    numbers = np.concatenate([[0], np.cumsum(codes & 3 == _NUMBER)])
    is_kept = (hashes % _ONE_IN == 0) & (numbers[RUN:] - numbers[:-RUN] <= _MOST_NUMBERS)
    whole = blake2b(seen.astype("<u4").tobytes(), digest_size=8).digest()
    return Fingerprints(np.unique((hashes[is_kept] // _ONE_IN).astype(np.int32)), int.from_bytes(whole, signed=True))


def _without_names(codes: _Codes) -> tuple[NDArray[np.uint64], NDArray[np.int16]]:
    """The codes with 0 for each name of the author's, and for each such name how far back it was last used.

    That distance is -1 where it is a run or more, and for other tokens.
    """
    dot, colon, equals, bracket, comma = np.frombuffer(b"".join(map(_token_code, ".:=(,")), "<u4")
    is_name, is_library = codes & 3 == _NAME, codes & 3 == _LIBRARY
    is_name[2:] &= ~(is_library[:-2] & (codes[1:-1] == dot))
    is_name[3:] &= ~(is_library[:-3] & (codes[1:-2] == colon) & (codes[2:-1] == colon))

    # Renaming a variable leaves `a.shape` and `f(shape=…)` as they were, so those are no uses of it.
    is_use = is_name.copy()
    is_use[1:] &= codes[:-1] != dot
    is_use[1:-1] &= ~(((codes[:-2] == bracket) | (codes[:-2] == comma)) & (codes[2:] == equals))
    (positions,) = is_use.nonzero()
    # By name and then by position, so the step to another name is a long one.
    uses = np.sort(codes[positions].astype(np.int64) << 24 | positions)
    steps = np.diff(uses)
    gaps = np.full(len(codes), -1, np.int16)
    gaps[uses[1:][steps < RUN] & 0xFFFFFF] = steps[steps < RUN]
    return (codes * ~is_name).astype(np.uint64), gaps


def _without_comments(text: str, depth: int = 0) -> str:
    """Docstrings go too. `//` starts a comment in C++ and divides in Python, so strings are read by their language."""
    if depth > 1 or not _PYTHON_LINE.search(f"\n{text}"):
        return _IN_CPP.sub(lambda found: found[0] if found[0].startswith('"') else " ", text)
    parts = []
    last_code = ""
    done = 0
    for found in _IN_PYTHON.finditer(text):
        before, quoted = text[done : found.start()], found[0]
        done = found.end()
        is_comment = quoted.startswith("#")
        if not is_comment:
            before = before[:-3] + _STRING_PREFIX.sub("", before[-3:])
        last_code = before.rstrip()[-8:] or last_code
        parts.append(before)
        if quoted.startswith(('"""', "'''")):
            if _BEFORE_A_VALUE.search(last_code):
                parts.append(f'" {_without_comments(quoted[3:-3], depth + 1)} "')
        elif not is_comment:
            parts.append(f'" {quoted[1:-1]} "')
            last_code = '"'
    return " ".join([*parts, text[done:]])
