"""Settings, from the environment and `.env`. Read once, in main, and passed down."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, ValidationError, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from rapidfuzz.distance import OSA

from bot.core.competitions import Competition, load_competitions
from bot.core.errors import SetupError
from bot.core.model import LARGEST_ID
from bot.db.url import split_url

_PREFIX = "KERNELRANK_"
_LARGEST_ENV_FILE = 1 << 20
# Both are shown in replies, which have little room.
LONGEST_PRIVACY_URL, LONGEST_CONTACT = 200, 100
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[?::1\]?")
logging.getLogger("bs4.dammit").disabled = True  # it warns about an empty file


@dataclass(frozen=True)
class Settings:
    """What the host has chosen. .env.example explains each setting."""

    home: Path
    token: str | None = field(default=None, repr=False)
    database_url: str | None = field(default=None, repr=False)
    state_url: str | None = field(default=None, repr=False)
    withhold_code: tuple[int, ...] = ()
    health_port: int | None = None
    health_host: str = "127.0.0.1"
    shard_count: int | None = None
    shard_ids: tuple[int, ...] = ()
    poll_seconds: float = 3.0
    site_url: str | None = None
    site_seconds: float = 60.0
    competitions_file: Path | None = None
    index_code: bool = True
    privacy_url: str | None = None
    contact: str | None = None

    @cached_property
    def competitions(self) -> tuple[Competition, ...]:
        """The packaged competitions, and the host's own."""
        return load_competitions(self.competitions_file)

    @property
    def unsharded(self) -> Self:
        """For a run that is not the host's bot, and so has all servers to itself."""
        return replace(self, shard_count=1, shard_ids=())

    def require_token(self) -> str:
        """The Discord token, for a command that cannot do without one."""
        if not self.token:
            raise SetupError(
                "DISCORD_TOKEN is not set. Put your bot's token in .env (see .env.example), "
                "or try `kernelrank preview`, which needs none."
            )
        return self.token

    @property
    def secrets(self) -> list[str]:
        """What must never appear in a log."""
        return [*filter(None, [self.token]), *passwords_in(self.database_url), *passwords_in(self.state_url)]


def passwords_in(url: str | None) -> list[str]:
    """Every password in a database URL, both as written and decoded."""
    parts = split_url(url or "")
    options = [value for name, value in parse_qsl(parts.query) if name.endswith("password")]
    found = [parts.password, unquote(parts.password or ""), *options]
    return [password for password in found if password]


def _site(url: HttpUrl) -> str:
    is_private = url.scheme == "https" or _LOOPBACK.fullmatch(url.host or "")
    if not is_private or url.username or url.password or url.query or url.fragment:
        raise ValueError
    return str(url).rstrip("/").removesuffix("/api")


def _public_page(url: HttpUrl) -> str:
    if url.username or url.password or len(str(url)) > LONGEST_PRIVACY_URL:
        raise ValueError
    return str(url)


def _words(text: str) -> list[str]:
    return [word.removeprefix("#") for word in re.findall(r"[^\s,;]+", text)]


_Path = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
_Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$"), BeforeValidator(lambda text: text.removeprefix("Bot "))]
_Number = Annotated[int, BeforeValidator(lambda text: " ".join(dict.fromkeys(_words(text))))]
_Ids = Annotated[
    tuple[Annotated[int, Field(ge=0, le=LARGEST_ID)], ...],
    BeforeValidator(_words),
    AfterValidator(lambda ids: tuple(sorted(set(ids)))),
]


class _Variables(BaseSettings):
    """How `Settings` is written. A description is what a host who got it wrong is told. None is "not given"."""

    model_config = SettingsConfigDict(
        alias_generator=lambda name: _PREFIX + name.upper(), case_sensitive=True, validate_default=False
    )

    home: _Path = Field(default_factory=lambda: user_data_path("kernelrank"))
    token: _Token | None = Field(
        None, alias="DISCORD_TOKEN", description="holds a space, quote or other stray character. Copy the token again"
    )
    database_url: str | None = Field(None, alias="DATABASE_URL")
    state_url: str | None = None
    withhold_code: _Ids = Field((), description=f"must hold only whole numbers from 0 to {LARGEST_ID}")
    health_port: _Number | None = Field(None, ge=1, le=65535, description="must be one whole number from 1 to 65535")
    health_host: str | None = None
    shard_count: _Number | None = Field(None, ge=1, le=4096, description="must be one whole number from 1 to 4096")
    shard_ids: _Ids = Field((), description="must hold only whole numbers, such as 0,1")
    poll_seconds: float | None = Field(
        None, ge=0.05, le=60, description="must be a number of seconds from 0.05 to 60, such as 3 or 0.5"
    )
    site_url: Annotated[HttpUrl, AfterValidator(_site)] | None = Field(
        None, description="must be an address such as https://www.gpumode.com. Plain http is only for loopback"
    )
    site_seconds: float | None = Field(None, gt=0, le=3600, description="must be a number of seconds from 30 to 3600")
    competitions_file: _Path | None = Field(None, alias="KERNELRANK_COMPETITIONS")
    index_code: bool | None = Field(None, alias="KERNELRANK_INDEX", description="must be on or off")
    privacy_url: Annotated[HttpUrl, AfterValidator(_public_page)] | None = Field(
        None,
        description="must be a public address such as https://example.org/privacy, "
        f"of at most {LONGEST_PRIVACY_URL} characters",
    )
    contact: str | None = Field(
        None,
        max_length=LONGEST_CONTACT,
        pattern=r"^[^\r\n]+$",
        description=f"must be one line of at most {LONGEST_CONTACT} characters, such as an email address or a link",
    )

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[PydanticBaseSettingsSource, ...]:
        """The library's own reader of .env expands `$` in passwords, and passes over lines that it cannot read."""
        return (sources["init_settings"],)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        check_url("DATABASE_URL", self.database_url)
        check_url("KERNELRANK_STATE_URL", self.state_url)
        if self.shard_ids and not self.shard_count:
            raise SetupError("KERNELRANK_SHARD_IDS needs KERNELRANK_SHARD_COUNT: the number of shards in all.")
        if self.shard_count and max(self.shard_ids, default=0) >= self.shard_count:
            raise SetupError(f"KERNELRANK_SHARD_IDS must hold only whole numbers from 0 to {self.shard_count - 1}.")
        if self.site_url and self.database_url:
            raise SetupError(
                "KERNELRANK_SITE_URL and DATABASE_URL are both set. Results come from one: unset the other."
            )
        if (self.site_seconds or 30) < 30 and not _LOOPBACK.fullmatch(urlsplit(str(self.site_url)).hostname or ""):
            raise SetupError("KERNELRANK_SITE_SECONDS must be 30 or more, since the site is shared with everyone.")
        return self


_FIELDS = {str(field.alias): field for field in _Variables.model_fields.values()}
NAMES = tuple(_FIELDS)
# What a host may guess that a setting is called: with our prefix, by its field's name, or without its _URL.
_GUESSES = {
    _PREFIX + guess.removeprefix(_PREFIX): name
    for attribute, name in zip(_Variables.model_fields, NAMES, strict=True)
    for guess in (name, attribute.upper(), name.removesuffix("_URL"), name.replace("_URL", "_URI"))
}


def load_settings(environment: Mapping[str, str], env_file: Path) -> Settings:
    """Reads and checks the settings. Raises a SetupError that says the fix.

    The environment wins over the file. An empty value is the same as none.
    """
    values = read_env_file(env_file) | {name: value for name, value in environment.items() if value.strip()}
    for name, value in values.items():
        _check_variable(name, value)
    stripped = {name: values.get(name, "").strip() for name in NAMES}
    given: dict[str, Any] = {name: value for name, value in stripped.items() if value}
    try:
        settings = Settings(**{name: value for name, value in _Variables(**given) if value is not None})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise SetupError(f"{name} {_FIELDS[name].description}.") from None
    _ = settings.competitions  # so that a mistake in that file stops the start
    return settings


def _check_variable(name: str, value: str) -> None:
    if name in NAMES:
        if value.lstrip().startswith(tuple("\u2018\u2019\u201c\u201d")):
            raise SetupError(f"{name} is in curly quotes. Use straight quotes, or none.")
        return
    meant = _meant_by(name)
    # Kubernetes adds NAME_PORT=tcp://… for each service, whatever it is called.
    if meant and not value.startswith("tcp://"):
        raise SetupError(f"The environment has {name}, which is no setting. Rename it to {meant}, or unset it.")


def _meant_by(name: str) -> str | None:
    """The setting that `name` is a slip for, since a slip in KERNELRANK_WITHHOLD_CODE would open code."""
    if name.upper() in _GUESSES:
        return _GUESSES[name.upper()]
    if re.fullmatch(r"\w*(DATABASE_UR[LI]|DISCORD_TOKEN)\w*", name, re.IGNORECASE):
        return None  # another program's
    name = re.sub(r"[^A-Z0-9]+", "_", name.upper()).strip("_")
    if re.search(r"KERNEL.*WITH+[OE]LD|^WITH+[OE]LD_?CODE", name):
        return "KERNELRANK_WITHHOLD_CODE"
    nearest = min(NAMES, key=lambda setting: OSA.distance(name, setting))
    slips = len(nearest.removeprefix(_PREFIX)) // 4 if nearest.startswith(_PREFIX) else 1
    return nearest if OSA.distance(name, nearest) <= slips else None


def read_env_file(path: Path) -> dict[str, str]:
    """The settings in a .env file, as written: a `$` in a password is not expanded."""
    if not path.is_file():
        if path.with_name(f"{path.name}.txt").is_file():
            raise SetupError(f"Your editor saved {path.name} as {path.name}.txt. Rename it to {path.name}.")
        return {}
    values: dict[str, str] = {}
    for binding in parse_stream(StringIO(_read_text(path), newline=None)):
        text = binding.original.string
        key = (binding.key or "").upper()
        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        where = f"Line {binding.original.line + blank_lines} of {path.name}"
        # python-dotenv would pass over each of these, and a problem dropped from the withheld list opens code.
        if binding.error or (key and binding.value is None):
            raise SetupError(f"{where} is not NAME=value. Check its = sign and its quotes, or start it with #.")
        if key not in NAMES and ("KERNELRANK" in key or _meant_by(key.replace("$ENV:", "$"))):
            raise SetupError(f"{where} names no setting of kernelrank. Compare it with .env.example.")
        if key == "KERNELRANK_WITHHOLD_CODE" and re.search(r"[\s=]#\d", text):
            raise SetupError(f"{where} has a # before an id, which starts a comment: write ids without #.")
        if key == "KERNELRANK_CONTACT" and re.search(r"=(?!\s*['\"]).*\s#\S", text):
            raise SetupError(f"{where} has a # after a space, which starts a comment: put the value in quotes.")
        if key in NAMES and binding.value and values.setdefault(key, binding.value) != binding.value:
            raise SetupError(f"{where} sets {key} again, to something else. Keep one of the two.")
    return values


def _read_text(path: Path) -> str:
    from bs4 import UnicodeDammit  # which is slow to import

    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_ENV_FILE + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path.name}: {error.strerror}. Check its permissions.") from None
    if len(data) > _LARGEST_ENV_FILE:
        raise SetupError(f"{path.name} is over 1 MB, so it is no settings file. Start from .env.example.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise SetupError(f"{path.name} mixes encodings, or is UTF-16 with no byte-order mark. Save it as UTF-8.")
    # Byte-order marks, also those left inside by joining files, and what a copy from a web page brings along.
    return re.sub("[\ufeff\u200b\x1a]", "", text).replace("\u00a0", " ")


def check_url(name: str, url: str | None) -> str | None:
    """Returns the setting `name`'s URL, or raises a SetupError if it is not PostgreSQL's."""
    if url is not None and not _is_postgresql_url(url):
        raise SetupError(
            f"{name} is not a PostgreSQL URL. Write postgresql://user:password@host:5432/database, "
            "with any @ / ? or # in the password percent-encoded."
        )
    return url


def _is_postgresql_url(url: str) -> bool:
    parts = split_url(url)
    if parts.scheme not in ("postgres", "postgresql"):
        return False
    # An unescaped / ? or # in the password pushes the rest of it into the host or the path.
    if "@" in parts.path + url.partition("#")[2] or parts.netloc.count("@") > 1:
        return False
    addresses = parts.netloc.rpartition("@")[2]
    if addresses.count("[") != addresses.count("]"):
        return False
    try:
        return all(split_url(address).port != 0 for address in addresses.split(","))
    except ValueError:  # a port that is no number
        return False
