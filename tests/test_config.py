import logging

import pytest

from bot.config import NAMES, load_settings
from bot.core.errors import SetupError
from bot.render.contact import contact_line
from bot.runtime.logs import RedactingFormatter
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
        "# 設定、\n".encode("cp932") + PLAIN.encode("cp1252"),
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
        ("KERNELRANK_POLL_SECONDS=nan", "number of seconds"),
        ("KERNELRANK_HEALTH_PORT=80,81", "one whole number"),
        ("KERNELRANK_COMPETITIONS=nowhere.toml", "nowhere.toml"),
        ("KERNELRANK_PRIVACY_URL=example.org/privacy", "a public address such as"),
        ("KERNELRANK_PRIVACY_URL=https://a:hunter@example.org", "a public address such as"),
        ("KERNELRANK_PRIVACY_URL=https://example.org/" + "a" * 200, "at most 200 characters"),
        ("KERNELRANK_CONTACT=" + "a" * 101, "at most 100 characters"),
        ('KERNELRANK_CONTACT="a\nb"', "must be one line"),
        ("KERNELRANK_CONTACT=ask in #help", "put the value in quotes"),
        ("KERNELRANK_INDEX=maybe", "must be on or off"),
        ("DATABSE_URL=postgres://db/x", "names no setting"),
        ("$env:DISCORD_TOKEN=abc", "names no setting"),
        ("KERNELRANK_SITE_URL=site.example", "an address such as"),
        ("KERNELRANK_SITE_URL=http://site.example", "only for loopback"),
        ("KERNELRANK_SITE_URL=http://127.0.0.1.example", "only for loopback"),
        ("KERNELRANK_SITE_URL=https://a:hunter@site.example", "an address such as"),
        ("KERNELRANK_SITE_URL=https://site.example\nDATABASE_URL=postgres://db/x", "both set"),
        ("KERNELRANK_SITE_URL=https://site.example\nKERNELRANK_SITE_SECONDS=29", "30 or more"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, content, cause):
    with pytest.raises(SetupError, match=cause) as raised:
        load(tmp_path, content)
    assert "hunter" not in str(raised.value)


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    settings = load(tmp_path, PLAIN, DISCORD_TOKEN="other", KERNELRANK_WITHHOLD_CODE="")
    assert (settings.token, settings.withhold_code) == ("other", (595, 597))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_an_accented_password_survives_any_encoding(tmp_path, encoding):
    url = "postgres://reader:é§ß£ñ9@db/x"
    assert load(tmp_path, f"DATABASE_URL={url}".encode(encoding)).database_url == url


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("KERNELRANK_WITHOLD_CODE", "KERNELRANK_WITHHOLD_CODE"),
        ("KERNELRANK_WITHHOLD_CODES", "KERNELRANK_WITHHOLD_CODE"),
        ("KERNELRANK_WITHHOLD", "KERNELRANK_WITHHOLD_CODE"),
        ("KERNEL_RANK_WITHHELD_CODE", "KERNELRANK_WITHHOLD_CODE"),
        ("kernelrank-withhold-code", "KERNELRANK_WITHHOLD_CODE"),
        ("WITHHOLD_CODE", "KERNELRANK_WITHHOLD_CODE"),
        ("KERNERLANK_SITE_URL", "KERNELRANK_SITE_URL"),
        ("KERNELRANK_STATE_URI", "KERNELRANK_STATE_URL"),
        ("DISCORD_TOKNE", "DISCORD_TOKEN"),
        ("KERNELRANK_DATABASE_URL", "DATABASE_URL"),
        ("KERNELRANK_DISCORD_TOKEN", "DISCORD_TOKEN"),
        ("KERNELRANK_TOKEN", "DISCORD_TOKEN"),
        ("KERNELRANK_COMPETITIONS_FILE", "KERNELRANK_COMPETITIONS"),
        ("KERNELRANK_SITE", "KERNELRANK_SITE_URL"),
    ],
)
def test_a_near_miss_in_the_environment_is_refused(tmp_path, typed, meant):
    with pytest.raises(SetupError, match=f"has {typed}, .* Rename it to {meant},"):
        load(tmp_path, "", **{typed: "595"})


def test_other_names_in_the_environment_pass(tmp_path):
    services = ["KERNELRANK", "KERNELRANK_STATE", "KERNELRANK_SITE", "KERNELRANK_HEALTHZ", "DATABASE"]
    endings = ["PORT", "SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_8080_TCP", "PORT_8080_TCP_ADDR"]
    others = {f"{s}_{e}": "tcp://10.0.0.7:8080" if e == "PORT" else "8080" for s in services for e in endings}
    names = "HOME KERNELRANK_HOST KERNELRANK_VERSION DATABASE_URI DATABASE_URL2 TEST_DATABASE_URL database_url"
    assert load(tmp_path, "", **others, **dict.fromkeys(names.split(), "x")) == load(tmp_path, "")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("https://site.example", "https://site.example"),
        ("HTTPS://Site.example/api/", "https://site.example"),
        ("http://127.0.0.1:8000/", "http://127.0.0.1:8000"),
        ("http://[::1]:8000/board/api", "http://[::1]:8000/board"),
    ],
)
def test_the_site_is_a_base_address(tmp_path, typed, url):
    settings = load(tmp_path, f"KERNELRANK_SITE_URL={typed}")
    assert (settings.site_url, settings.site_seconds) == (url, 60)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("", ""),
        ("KERNELRANK_PRIVACY_URL=https://example.org/a(b)#c", "[Privacy policy](<https://example.org/a%28b%29#c>)"),
        ("KERNELRANK_CONTACT=my_name@example.org # mine", "Contact the host: `my_name@example.org`"),
        ('KERNELRANK_CONTACT="`Zoë` in #help"', "Contact the host: `'Zoë' in #help`"),
        (
            "KERNELRANK_CONTACT=https://example.org/help\nKERNELRANK_PRIVACY_URL=https://example.org",
            "[Privacy policy](<https://example.org/>) · [Contact the host](<https://example.org/help>)",
        ),
    ],
)
def test_the_policy_and_the_contact_as_replies_show_them(tmp_path, content, line):
    settings = load(tmp_path, content)
    assert contact_line(settings.privacy_url, settings.contact) == line


def test_numbers_and_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mine.toml").write_text("competition = []")
    settings = load(
        tmp_path,
        "KERNELRANK_SITE_URL=http://localhost\nKERNELRANK_SITE_SECONDS=.1\nKERNELRANK_HEALTH_PORT=08080,",
        KERNELRANK_WITHHOLD_CODE="#597; #595 597",
        KERNELRANK_COMPETITIONS="~/mine.toml",
        KERNELRANK_INDEX="Off",
    )
    assert (settings.site_seconds, settings.health_port, settings.withhold_code) == (0.1, 8080, (595, 597))
    assert settings.competitions_file == tmp_path / "mine.toml"
    assert settings.index_code is False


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
