import logging

import pytest

from bot.config import NAMES, load_settings
from bot.core.errors import SetupError
from bot.logs import RedactingFormatter
from tests.helpers import ROOT

URL = "postgres://reader:pa${ss}w0rd@db:5432/kernelbot?sslmode=require"
PLAIN = f"# é\nDISCORD_TOKEN=abc.def\nDATABASE_URL={URL}\nKERNELRANK_WITHHOLD_CODE=595,597\n"


def load(tmp_path, content, **environment):
    (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(environment, tmp_path / ".env")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + PLAIN.encode("utf-16-be"),
        PLAIN.replace("\n", "\r"),
        f"export DISCORD_TOKEN = \"Bot abc.def\" \n\n  DATABASE_URL='{URL}' # mine\nKERNELRANK_WITHHOLD_CODE=597, 595",
    ],
)
def test_env_files_as_people_save_them(tmp_path, content):
    settings = load(tmp_path, content)
    assert (settings.token, settings.database_url, settings.withhold_code) == ("abc.def", URL, (595, 597))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A=1\n\nDISCORD_TOKEN: abc", "Line 3 of .env is not NAME=value"),
        ('DISCORD_TOKEN="abc', "Line 1 of .env is not NAME=value"),
        ("DISCORD_TOKEN=“abc”", "curly quotes"),
        ("DISCORD_TOKEN=abc def", "stray character"),
        (PLAIN.encode("utf-16-le"), "Save it as UTF-8"),
        ("KERNELRANK_WITHOLD_CODE=595", "names no setting"),
        ("KERNELRANK_WITHHOLD_CODE=gemv", "only whole numbers"),
        ("KERNELRANK_WITHHOLD_CODE=595, #597", "write ids without #"),
        (
            "KERNELRANK_WITHHOLD_CODE=595\nKERNELRANK_WITHHOLD_CODE=597",
            "Line 2 of .env sets KERNELRANK_WITHHOLD_CODE again",
        ),
        ("DATABASE_URL=mysql://a/b", "not a PostgreSQL URL"),
        ("DATABASE_URL=postgres://a:hunter/2@db/x", "percent-encoded"),
        ("KERNELRANK_HEALTH_PORT=70000", "1 to 65535"),
        ("KERNELRANK_SHARD_IDS=0", "needs KERNELRANK_SHARD_COUNT"),
        ("KERNELRANK_SHARD_COUNT=2\nKERNELRANK_SHARD_IDS=2", "0 to 1"),
        ("KERNELRANK_POLL_SECONDS=0,5", "number of seconds"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, content, cause):
    with pytest.raises(SetupError, match=cause) as raised:
        load(tmp_path, content)
    assert "hunter" not in str(raised.value)


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    settings = load(tmp_path, PLAIN, DISCORD_TOKEN="other", KERNELRANK_WITHHOLD_CODE="")
    assert (settings.token, settings.withhold_code) == ("other", (595, 597))


def test_the_example_loads_and_it_and_the_docs_name_every_setting(tmp_path):
    example, docs = (ROOT / ".env.example").read_text(), (ROOT / "docs/hosting.md").read_text()
    assert load(tmp_path, example).token is None
    assert [name for name in NAMES if f"{name}=" not in example or f"`{name}`" not in docs] == []


def test_secrets_reach_no_log(tmp_path):
    settings = load(tmp_path, PLAIN)
    error = ValueError(f"{URL} abc.def pa${{ss}}w0rd /webhooks/1/aW50ZXJhY3Rpb24/messages")
    record = logging.LogRecord("bot", logging.ERROR, "", 0, "%r", (settings,), (ValueError, error, None))
    line = RedactingFormatter(settings.secrets).format(record)
    assert "reader:***@db" in line
    assert [secret for secret in ("w0rd", "abc.def", "aW50") if secret in line] == []
