"""The page in Chromium, over the real cogs on the demo. One browser and one bot serve all of these tests."""

import asyncio
import hashlib
import io
import re
import shutil
from types import SimpleNamespace

import discord
import pytest
import pytest_asyncio
from discord import app_commands
from playwright.async_api import async_playwright, expect

from bot.cli.preview.commands import LARGEST_UPLOAD, catalogue
from bot.cli.preview.simulation import showing, simulated_server
from bot.config import Settings
from bot.core.text import escaped
from bot.runtime.loop import running

CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH"),
    pytest.mark.asyncio(loop_scope="module"),
]
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
BOTH = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</pre><script>alert(1)</script>",
    "[a](javascript:alert(1)) [b](https://example.invalid)",
    "**a** _b_ `c` ||d|| ~~e~~ \\",
    "<t:1:R> <@1> &lt;",
]
expect.set_options(timeout=30_000)


@app_commands.command(description="Reads a file.")
async def upload(interaction: discord.Interaction, file: discord.Attachment):
    digest = hashlib.sha256(await file.read()).hexdigest()
    await interaction.response.send_message(f"{file.filename} {digest}")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def preview(tmp_path_factory):
    started = asyncio.Future()

    async def serve():
        # So rare a poll keeps the demo still.
        settings = Settings(tmp_path_factory.mktemp("home"), poll_seconds=3600)
        async with simulated_server(settings) as (_, viewers, channel), showing(viewers, channel) as url:
            bot = viewers[0].bot
            commands = catalogue(bot.tree)
            bot.tree.add_command(upload)
            await bot.register_commands()
            started.set_result((url, commands, bot.get_partial_messageable(channel.id).send))
            await asyncio.Event().wait()

    async with async_playwright() as playwright, running(serve()) as task:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        await asyncio.wait([started, task], return_when=asyncio.FIRST_COMPLETED)
        url, commands, announce = started.result()
        yield SimpleNamespace(browser=browser, url=url, commands=commands, announce=announce)
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def page(preview, device):
    """A script's error, a breach of the content policy or a request to anywhere else fails the test."""
    faults = []
    async with await preview.browser.new_context(timezone_id="UTC", **device) as context:
        page = await context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(preview.url) or faults.append(request.url))
        await page.goto(preview.url)
        await settled(page)
        yield page
    assert faults == []


async def settled(page):
    await expect(page.locator("#chat")).to_have_attribute("aria-busy", "false")


async def send(page, line):
    await page.fill("#line", line)
    await page.keyboard.press("Enter")
    await settled(page)
    return page.locator("article").last


def row(page, label):
    return page.locator("#popup .row").filter(has=page.get_by_text(label, exact=True))


async def expect_top_in_view(message):
    await expect(message.locator("header")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("device", [DESKTOP], ids=["desktop"])
async def test_the_welcomes_examples_can_be_clicked(page):
    welcome = page.locator("article").first
    await expect(welcome).to_contain_text("kernel competitions")
    await welcome.get_by_role("button", name="/top 595").click()
    await expect(page.locator("article").last.locator("pre")).to_contain_text("gau.nernst")


@pytest.mark.parametrize(
    ("device", "means"), [(DESKTOP, "keyboard"), (DESKTOP, "click"), (PHONE, "tap")], ids=["keyboard", "mouse", "touch"]
)
async def test_every_command_can_be_built_and_sent(preview, page, means):
    async def use(target, *keys):
        if means != "keyboard":
            await getattr(target, means)()
            return
        await expect(target).to_be_visible()
        for key in keys:
            await page.keyboard.press(key)

    suggested = set()
    for command in preview.commands:
        name = f"/{command['name']}"
        before = await page.locator(".cause").count()
        if means == "keyboard":
            await page.keyboard.type(name)
        else:
            await use(page.locator("#list"))
        await use(row(page, name), "Tab")
        for option in filter(lambda each: each["required"], command["options"]):
            await expect(page.locator("#fields").get_by_label(option["name"])).to_be_focused()
            await expect(page.locator("#popup")).to_have_attribute("aria-busy", "false")
            if await page.locator("#popup .row").count():
                suggested.add(name)
                await use(page.locator("#popup .row").first, "ArrowDown", "Enter")
            else:
                await page.keyboard.type("1")
        for control in ("#send", "#cancel"):
            await expect(page.locator(control)).to_be_in_viewport(ratio=1)
        await use(page.locator("#send"), "Enter")
        await settled(page)
        assert await page.locator(".cause").count() == before + 1, (name, await page.text_content("#mistake"))
        reply = page.locator("article").last
        await expect(reply.locator(".cause")).to_contain_text(name)
        await expect(reply).not_to_contain_text("something went wrong")
        await expect_top_in_view(reply)
    assert suggested >= {"/top", "/profile", "/compare", "/watch add"}


@BOTH
async def test_a_pick_shows_its_name_and_enter_always_sends(page):
    await page.locator("#line").press_sequentially("/progress gau")
    await page.locator("#popup .row", has_text="gau.nernst").first.click()
    await expect(page.locator("#fields").get_by_label("user")).to_have_value(re.compile("gau.nernst"))
    await page.keyboard.type("problem:595 private:")
    await row(page, "True").click()
    await page.keyboard.press("Enter")
    await page.fill("#line", "/stats 595")  # while the chart is being drawn
    await page.keyboard.press("Enter")
    await settled(page)

    causes = await page.locator(".cause span").all_text_contents()
    assert re.fullmatch(r"/progress user:gau\.nernst.* problem:595 private:True", causes[-2])
    assert causes[-1] == "/stats 595"
    reply = page.locator("article").nth(-2)
    await expect(reply).to_contain_text("Only you can see this")
    await expect(reply.locator("img")).to_have_attribute("alt", re.compile("gau.nernst"))
    await reply.locator("img").evaluate("image => image.decode()")
    chart, controls = [await reply.locator(part).first.bounding_box() for part in ("img", ".controls")]
    assert chart["y"] + chart["height"] <= controls["y"]


@BOTH
async def test_past_50_messages_what_arrives_is_in_view_from_its_top(preview, page):
    for number in range(55):
        await preview.announce(f"Filler {number}")
    await expect(page.locator("article").last).to_contain_text("Filler 54")
    await page.reload()
    await expect(page.locator("article").last).to_be_in_viewport(ratio=1)

    await preview.announce("A long one" + "\nline" * 80)
    await expect(page.locator("article").last).to_contain_text("A long one")
    await expect_top_in_view(page.locator("article").last)

    await page.locator("article").first.scroll_into_view_if_needed()
    await preview.announce("While reading")
    await expect(page.locator("#unread")).to_be_visible()
    await expect(page.locator("article").first).to_be_in_viewport()
    await page.click("#unread")
    await expect(page.get_by_text("While reading").last).to_be_in_viewport()
    await expect(page.locator("#unread")).to_be_hidden()

    await page.locator("article").first.scroll_into_view_if_needed()
    await expect_top_in_view(await send(page, "/top 595"))
    count = await page.locator("article").count()
    board = page.locator("article").nth(count - 1)
    for picks in (1, 2):
        await board.locator(".opener").last.click()
        await board.get_by_role("menuitem").first.click()
        await settled(page)
        assert await page.locator("article").count() == count + picks
        await expect_top_in_view(page.locator("article").last)


@pytest.mark.parametrize("device", [DESKTOP], ids=["desktop"])
async def test_the_keyboard_turns_pages_and_works_a_menu(page):
    reply = await send(page, "/top 595 private:True")
    await reply.get_by_role("button", name="›").focus()
    for number in (2, 3):
        await page.keyboard.press("Enter")
        await expect(reply.get_by_role("button", name=f"{number}/3")).to_be_visible()
    await reply.locator(".opener").last.focus()
    table = await reply.inner_text()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        await page.keyboard.press(key)
    await settled(page)
    assert await reply.inner_text() != table


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_mistakes_are_in_our_words_and_keep_what_was_typed(page):
    for line, mistake in [
        ("/wacth add", "Did you mean /watch add?"),
        ("/watch add all top:50", "top must be at most 20."),
        ("/watch add all digest:often", "digest must be one of: "),
        ("/problems now", "Write it as: /problems"),
        ("hello", "The bot reads only commands"),
    ]:
        await send(page, line)
        await expect(page.get_by_role("alert")).to_contain_text(mistake)
        await expect(page.locator("#line")).to_have_value(line)


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_each_viewer_has_their_own_replies_rights_and_dms(page):
    await expect(await send(page, "/profile me private:True")).to_contain_text(re.compile("APP.*demo_user"))
    await page.select_option("#viewer", "tile_otter")
    await settled(page)
    assert await page.locator("article.private").count() == 0
    await expect(await send(page, "/watch add 901")).to_contain_text("Manage Server")
    await page.get_by_role("button", name="DMs").tap()
    await expect(await send(page, "/profile me")).to_contain_text(re.compile("APP.*tile_otter"))
    await expect(await send(page, "/top 595")).to_contain_text("1/3")
    await page.get_by_role("button", name="›").tap()
    await expect(page.locator("article").last).to_contain_text("2/3")
    await page.select_option("#viewer", "newcomer")
    await settled(page)
    assert await page.locator("article").count() == 0


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_other_peoples_text_stays_text(preview, page):
    for name in HOSTILE:
        view = discord.ui.View(timeout=None)
        view.add_item(discord.ui.Button(label=name))
        view.add_item(discord.ui.Select(placeholder=name, options=[discord.SelectOption(label=name, description=name)]))
        file = discord.File(io.BytesIO(name.encode()), "a.html")
        await preview.announce(f"{escaped(name)}\n```\n{name}\n```", view=view, file=file)
        message = page.locator("article").last
        await expect(message.locator("pre")).to_have_text([name, name])
        assert (await message.locator(".markdown p").text_content()).replace("\u200b", "").strip() == name
        await expect(message.locator(".control")).to_have_text([name, name])
        assert await message.locator("img, script, .markdown :is(a, time, em, strong, code, .mention)").count() == 0

    await preview.announce(f"Unescaped {' '.join(HOSTILE[:2])} [a](javascript:alert(1))")
    await expect(page.locator("article").last).to_contain_text(f"{HOSTILE[1]} [a](javascript:alert(1))")
    assert await page.locator("article").last.locator("img, script, a").count() == 0
    await expect((await send(page, f"/profile {HOSTILE[0]}")).locator(".cause")).to_contain_text(HOSTILE[0])


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_markdown_is_drawn_and_a_wide_table_wraps(preview, page):
    text = "### Head\n**bold** *it* a_b_c <t:1764316740:D>\n- item\n> quote\n-# small\n```\n{}\n```\n```py\n{}\n```"
    await preview.announce(
        text.format("x" * 32, "x" * 40), embed=discord.Embed(description="[site](https://a.invalid)")
    )
    message = page.locator("article").last
    parts = message.locator(".markdown :is(h4, strong, em, time, .item, blockquote, small, a)")
    await expect(parts).to_have_text(["Head", "bold", "it", "November 28, 2025", "•item", "quote", "small", "site"])
    fits, wraps = [(await block.bounding_box())["height"] for block in await message.locator("pre").all()]
    assert wraps == fits + 18


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
async def test_files_go_down_and_up(page, tmp_path):
    reply = await send(page, "/export 595")
    await reply.get_by_role("button", name="Expand").first.tap()
    async with page.expect_download() as download:
        await reply.locator("a[download]").first.tap()
    saved = (await (await download.value).path()).read_text("utf-8-sig").splitlines()
    assert (await reply.locator(".file pre").first.text_content()).splitlines()[:20] == saved[:20]

    data = bytes(range(256)) * 9
    for content in (data, b"x" * (LARGEST_UPLOAD + 1)):
        await page.locator("#line").press_sequentially("/upload ")
        (tmp_path / "ker nel.py").write_bytes(content)
        await page.set_input_files("[type=file]", tmp_path / "ker nel.py")
        await page.tap("#send")
        await settled(page)
    await expect(reply).to_contain_text(f"ker nel.py {hashlib.sha256(data).hexdigest()}")
    await expect(page.get_by_role("alert")).to_have_text("That file is too large: the limit is 10 MiB.")
