"""Reads one value, in whatever type pandas, polars, DuckDB or a trip through CSV has left it."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from bot.core.model import EPOCH, LARGEST_ID

_NOTHING = {"", "nan", "nat", "none", "null", "<na>"}
_TRUTHS = {**dict.fromkeys(("true", "t", "1", "1.0"), True), **dict.fromkeys(("false", "f", "0", "0.0"), False)}
_FLOAT = re.compile(r"\d+\.\d+|\d+(\.\d+)?[eE]\+\d+")
_EXACT_IN_A_DOUBLE = 2**53
# From 2001 to 2096, so that no count of one unit could be a count of another.
_EPOCH_SECONDS = range(10**9, 4 * 10**9)


class UnreadableCell(ValueError):
    """The message says what is wrong with the value."""


def is_missing(value: Any) -> bool:
    """Whether a cell is empty. Not for a column of text, where `None` may be somebody's name."""
    return value is None or value != value or (isinstance(value, str) and value.strip().lower() in _NOTHING)


def text(value: Any) -> str | None:
    """Reads text, without the NULs that PostgreSQL cannot hold. None if there is none."""
    if value is None or value != value:
        return None
    decoded = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return decoded.replace("\0", "") or None


def number(value: Any) -> int:
    """Reads an id that fits PostgreSQL's integer."""
    if isinstance(value, int) and 0 <= value <= LARGEST_ID:
        return value
    digits = identifier(value)
    if not re.fullmatch(r"[0-9]{1,10}", digits) or int(digits) > LARGEST_ID:
        raise UnreadableCell(f"is not a whole number from 0 to {LARGEST_ID}")
    return int(digits)


def identifier(value: Any) -> str:
    """Reads an id as text. A user's has up to 21 digits, which a double cannot hold."""
    if isinstance(value, bytes) and len(value) == 16:
        # polars' Int128, in a byte order that the file does not state. Only one gives a number as small as an id.
        smaller = min(int.from_bytes(value, "little"), int.from_bytes(value, "big"))
        value = smaller if smaller < 10**24 else value
    if isinstance(value, str) and _FLOAT.fullmatch(value):
        value = float(value)
    if isinstance(value, float) and abs(value) >= _EXACT_IN_A_DOUBLE:
        raise UnreadableCell("has lost its last digits to floating point. Write the file again with it as text")
    if isinstance(value, float | Decimal):
        if value != int(value):
            raise UnreadableCell("is not a whole number")
        value = int(value)
    return (text(value) or "").strip()


def seconds(value: Any) -> float:
    """Reads a score."""
    try:
        return float(value)
    except (TypeError, ValueError):
        raise UnreadableCell("is not a number") from None


def truth(value: Any) -> bool:
    """Reads true or false, as a word, a letter or a number."""
    known = _TRUTHS.get(str(value).strip().lower())
    if known is None:
        raise UnreadableCell("is neither true nor false")
    return known


def moment(value: Any) -> datetime:
    """Reads a date and time, or a count since 1970. One with no zone is in UTC."""
    if isinstance(value, int | float) or (isinstance(value, str) and re.fullmatch(r"[0-9]{10,19}", value)):
        for per_second in (1, 10**3, 10**6, 10**9):
            count = Decimal(value) / per_second
            if _EPOCH_SECONDS.start <= count < _EPOCH_SECONDS.stop:
                return EPOCH + timedelta(microseconds=int(count * 10**6))
    try:
        time = datetime.fromisoformat(value.strip().removesuffix(" UTC")) if isinstance(value, str) else value
        if isinstance(time, datetime):
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
            if time >= EPOCH:
                return time
    except (ValueError, OverflowError):
        pass
    raise UnreadableCell("is not a date and time since 1970, such as 2025-11-20T18:30:00Z")


def names(value: Any) -> list[str]:
    """Reads a list of names, or one that was printed."""
    items = value if isinstance(value, list) else re.findall(r"[\w.-]+", text(value) or "")
    return list(dict.fromkeys(filter(None, map(text, items))))


def mapping(value: Any) -> Mapping[str, Any]:
    """Reads a struct, a map, or JSON."""
    try:
        return dict(json.loads(value) if isinstance(value, str | bytes) else value)
    except (TypeError, ValueError):
        raise UnreadableCell("is not a struct or JSON. Write it as one of those, or leave the column out") from None
