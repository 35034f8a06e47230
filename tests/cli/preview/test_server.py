"""Who the preview's server answers, and with what."""

import json

import aiohttp
import pytest
from yarl import URL

from bot.cli.preview.commands import LARGEST_UPLOAD, TOO_LARGE
from bot.cli.preview.server import serving
from bot.cli.preview.simulation import showing, simulated_server
from bot.config import Settings
from bot.core.errors import SetupError


async def status(url, method="GET", **headers):
    async with aiohttp.request(method, url, headers=headers) as response:
        return response.status


async def test_it_answers_only_its_own_page():
    async with serving([], 0) as address:
        url = URL(address)
        async with aiohttp.request("GET", url) as response:
            assert (url.host, response.status) == ("127.0.0.1", 200)
            assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert await status(url / "static/app.js", Origin=str(url.origin())) == 200
        assert await status(url, Host=f"example.invalid:{url.port}") == 403
        assert await status(url, Origin="http://example.invalid") == 403
        assert await status(url, "POST") == 403
        assert await status(url.with_path("/static/app.js")) == 404
        with pytest.raises(SetupError, match="Try another --port"):
            async with serving([], url.port):
                pass


async def test_a_private_reply_its_file_and_its_controls_are_its_viewers_alone(tmp_path):
    async with (
        simulated_server(Settings(tmp_path)) as (_, viewers, channel),
        showing(viewers, channel) as url,
        aiohttp.ClientSession(url, headers={"Origin": str(URL(url).origin())}) as session,
    ):

        async def post(route, viewer, **body):
            return await (await session.post(f"api/{route}?viewer={viewer}", **body)).json()

        async def messages(viewer):
            return (await (await session.get(f"api/messages?viewer={viewer}")).json())["messages"]

        command = json.dumps({"line": "/progress me 595 private:True"})
        await post("command", "demo_user", data={"command": command})
        welcome, reply = await messages("demo_user")
        assert await messages("tile_otter") == [welcome]
        file = f"{url}api/file?id={reply['files'][0]['id']}&viewer="
        assert [await status(file + name) for name in ("demo_user", "tile_otter", "nobody")] == [200, 404, 404]
        press = {"message": reply["id"], "control": reply["rows"][-1]["components"][0]["custom_id"]}
        assert "That message is gone" in (await post("control", "tile_otter", json=press))["mistake"]

        assert "Reload" in (await post("control", "demo_user", data="[]"))["mistake"]
        form = aiohttp.FormData({"command": command})
        form.add_field("file:file", b"x" * (LARGEST_UPLOAD + 2**17), filename="big.py")
        assert await post("command", "demo_user", data=form) == {"mistake": TOO_LARGE}
