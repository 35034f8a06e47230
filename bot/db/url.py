"""Reads a PostgreSQL URL as psql does. asyncpg would send each option that it does not know to the server."""

import os
import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlencode

from asyncpg import ClientConfigurationError

# These tune a connection, and change neither whom it trusts nor what it reads.
_TUNING = re.compile(
    r"keepalives(_idle|_interval|_count)?|tcp_user_timeout|fallback_application_name|sslcompression"
    r"|load_balance_hosts|client_encoding|max_protocol_version"
)
# asyncpg lacks these. Each passes only with a value that demands nothing of it.
_LACKING = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "gssdelegation": ("0",),
    "min_protocol_version": ("3.0",),
    "replication": ("0", "false", "no", "off"),
    "sslcertmode": ("allow",),
    "sslsni": ("1",),
    **dict.fromkeys(("hostaddr", "require_auth", "requirepeer", "sslcrldir", "sslkeylogfile"), ()),
    **dict.fromkeys(("scram_client_key", "scram_server_key"), ()),
    **dict.fromkeys(("oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"), ()),
}
_FILES = ("sslrootcert", "sslcrl", "sslkey", "sslcert")
_FROM_ENVIRONMENT = ("channel_binding", "gssencmode", "require_auth", "requiressl", "sslcrldir", "sslmode", *_FILES)
_PARTS = re.compile(r"(?:([^:/?]*)://)?([^/?]*)([^?]*)\??(.*)", re.DOTALL)
_ADDRESS = re.compile(r"(\[.*\]|[^:]*):?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Target:
    """Where to connect, and how long the URL allows for that."""

    url: str  # for asyncpg
    connect_seconds: int | None


class BetterUrl(ClientConfigurationError):
    """A URL cannot be used, and the message ends with one that can."""


def split_url(url: str) -> SplitResult:
    """Splits a URL as psql does, which knows no fragment.

    `urlsplit` refuses an IPv6 address among several hosts, in some releases of Python.
    """
    scheme, netloc, path, query = _PARTS.findall(url)[0]
    return SplitResult(scheme.lower(), netloc, path, query, "")


def read_url(url: str) -> Target:
    """Turns a URL for psql, and the PG* variables, into one for asyncpg.

    Raises ClientConfigurationError for an option that cannot be honoured.
    """
    options = _options(url)
    if "host" not in options and "hostaddr" in options:
        options["host"] = options.pop("hostaddr")
    if not options.get("host", "").startswith("/"):
        variables = {name: os.environ.get(f"PG{name.upper().replace('_', '')}") for name in _FROM_ENVIRONMENT}
        options = {name: value for name, value in variables.items() if value} | options
        _check_certificates(options)
    for name, harmless in _LACKING.items():
        if name in options and options.pop(name) not in harmless:
            message = f"kernelrank's driver cannot honour its {name}"
            if name == "channel_binding" and name in _options(url):
                raise BetterUrl(f"{message}. This proves who the server is too; put the password in: {_verifying(url)}")
            raise ClientConfigurationError(message)
    seconds = options.pop("connect_timeout", "0").strip()
    if not re.fullmatch(r"-?[0-9]{1,9}", seconds):
        raise ClientConfigurationError("its connect_timeout is not a whole number of seconds")
    if "host" in options:
        options["host"] = re.sub(r"(?<![^,])([^,\[/]*:[^,]*:[^,]*)", r"[\1]", options["host"])  # IPv6
    kept = {name: value for name, value in options.items() if not _TUNING.fullmatch(name)}
    return Target(f"postgresql://?{urlencode(kept)}", max(int(seconds), 0) or None)


def _options(url: str) -> dict[str, str]:
    """Every part by its option's name. The query outranks the rest, and its `+` is no space."""
    parts = split_url(url)
    login, _, addresses = parts.netloc.rpartition("@")
    user, _, password = login.partition(":")
    hosts, ports = zip(*(_ADDRESS.findall(address)[0] for address in addresses.split(",")), strict=True)
    options = {"user": user, "password": password, "dbname": parts.path[1:], "host": ",".join(hosts)}
    if any(ports):
        options["port"] = ",".join(port or "5432" for port in ports)
    for pair in filter(None, parts.query.split("&")):
        name, value = pair.split("=", 1)
        if (name, value) in (("ssl", "true"), ("requiressl", "1")):
            name, value = "sslmode", "require"
        options[unquote(name)] = value
    return {name: unquote(value) for name, value in options.items() if value and name != "requiressl"}


def _verifying(url: str) -> str:
    """The same URL, less its passwords, with a check of the certificate in place of channel binding."""
    parts = split_url(url)
    login, at, addresses = parts.netloc.rpartition("@")
    user, colon, _password = login.partition(":")
    # Neon offers its pooler by default, and that cannot hold the bot's locks.
    addresses = re.sub(r"-pooler(?=\.[\w.-]*neon\.tech\b)", "", addresses)
    options = dict(pair.split("=", 1) for pair in parts.query.split("&") if pair)
    options = {name: "***" if "password" in name else value for name, value in options.items()}
    options.pop("channel_binding", None)
    options["sslmode"] = "verify-full"
    options.setdefault("sslrootcert", "system")
    query = "&".join(f"{name}={value}" for name, value in options.items())
    login = f"{user}:***" if colon else user
    return f"{parts.scheme}://{login}{at}{addresses}{parts.path}?{query}"


def _check_certificates(options: dict[str, str]) -> None:
    """Tries the TLS files first: asyncpg raises the same OSError for a bad file and a bad network."""
    if options.pop("requiressl", None) == "1":
        options.setdefault("sslmode", "require")
    if options.get("sslrootcert") == "system":
        if options.setdefault("sslmode", "verify-full") != "verify-full":
            raise ClientConfigurationError("its sslrootcert=system needs sslmode=verify-full")
        paths = ssl.get_default_verify_paths()
        options["sslrootcert"] = paths.cafile or paths.openssl_cafile
    if options.get("sslmode") == "disable":
        return
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    usual_key = Path("~/.postgresql/postgresql.key").expanduser()
    key = options.get("sslkey") or (usual_key if usual_key.exists() else None)
    for name in _FILES:
        if name not in options:
            continue
        try:
            Path(options[name]).open("rb").close()
            if name == "sslcert":
                context.load_cert_chain(options[name], key, lambda: options.get("sslpassword", ""))
            elif name != "sslkey":
                context.load_verify_locations(options[name])
        except ssl.SSLError:
            message = f"its {name}, {options[name]}, is no PEM certificate"
            if name == "sslcert":
                message += " that fits its sslkey and sslpassword"
            raise ClientConfigurationError(message) from None
        except OSError as error:
            message = f"its {name}, {options[name]}, cannot be read ({error.strerror})"
            raise ClientConfigurationError(message) from None
