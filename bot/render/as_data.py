"""A feature's value as JSON's types. Scripts rely on the keys, which docs/json.md lists."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime, timedelta
from enum import Enum, StrEnum
from typing import Any

from pydantic import BaseModel

from bot.core.model import Person, Problem
from bot.render.charts.specs import Chart
from bot.render.reply import File

# These serve Discord, and say nothing that the other fields do not.
LEFT_OUT_NAMES = ("request", "upload_limit")
# These are saved as files.
LEFT_OUT_TYPES = (Chart, File, bytes)


@dataclass(frozen=True)
class PersonData:
    """A competitor."""

    user_id: str
    name: str  # as the source has it, so it may be empty, or shared


@dataclass(frozen=True)
class ProblemData:
    """A problem, in short."""

    id: int
    name: str
    deadline: datetime | None  # when its code opens
    closes_at: datetime | None  # when entries close, which decides who won


def as_data(value: Any) -> Any:
    """Times stay seconds, and moments become ISO 8601. A time that is not finite becomes null."""
    match value:
        case StrEnum():
            return value.value
        case Enum():
            return value.name.lower()
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case date():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Person():
            return as_data(PersonData(value.id, value.name))
        case Problem():
            return as_data(ProblemData(value.id, value.name, value.deadline, value.closes_at))
        case BaseModel():
            return value.model_dump(mode="json")
        case Mapping():
            return {str(key): as_data(each) for key, each in value.items()}
        case Set():
            return sorted(map(as_data, value), key=str)
    if is_dataclass(value):
        return _as_object({field.name: getattr(value, field.name) for field in fields(value)})
    if hasattr(value, "_asdict"):
        return _as_object(value._asdict())
    if isinstance(value, Sequence):
        return [as_data(each) for each in value if not isinstance(each, LEFT_OUT_TYPES)]
    raise TypeError(f"A value cannot hold a {type(value).__name__}.")


def _as_object(values: Mapping[str, Any]) -> dict[str, Any]:
    """Whatever is about one `person` also has their `name` and `user_id` as its own keys."""
    data = {}
    for name, value in values.items():
        if name not in LEFT_OUT_NAMES and not isinstance(value, LEFT_OUT_TYPES):
            data[name] = as_data(value)
    if isinstance(values.get("person"), Person):
        return {**data["person"], **data}
    return data
