"""The page's server. It works only when asked, so a slow or closed browser costs nothing."""

import asyncio
import base64
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from aiohttp import web

from icub_objects.errors import UserError
from icub_objects.viewer.guard import HEADERS, Handler, guard

_PAGE = Path(__file__).with_name("page")
# What the page may ask for, and of whom.
_COMMANDS = {
    **dict.fromkeys(("rename", "forget"), "teacher:rpc"),
    **dict.fromkeys(
        ("entries", "lessons", "confusions", "merge", "drop", "drop_picture"), "classifier:rpc"
    ),
    **dict.fromkeys(("mute", "unmute", "talk", "status"), "listener:rpc"),
}


class Robot(Protocol):
    def call(self, port: str, *request: Any, timeout_s: float = ...) -> list: ...
    def state(self) -> dict: ...
    def picture_jpeg(self) -> bytes: ...
    def health(self) -> dict: ...
    def type_sentence(self, sentence: str) -> None: ...


@web.middleware
async def _explained(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ValueError as error:
        raise web.HTTPBadRequest(text=str(error)) from error


def application(robot: Robot, token: str) -> web.Application:
    routes, exporting = web.RouteTableDef(), asyncio.Lock()

    @routes.get("/")
    async def page(_: web.Request) -> web.StreamResponse:
        return web.FileResponse(_PAGE / "index.html")

    @routes.get("/state")
    async def state(_: web.Request) -> web.StreamResponse:
        return web.json_response(robot.state())

    @routes.get("/camera")
    async def camera(_: web.Request) -> web.StreamResponse:
        return web.Response(
            body=await asyncio.to_thread(robot.picture_jpeg), content_type="image/jpeg"
        )

    @routes.get("/health")
    async def health(_: web.Request) -> web.StreamResponse:
        return web.json_response(await asyncio.to_thread(robot.health))

    @routes.get(r"/pictures/{id:\d{1,9}}")
    async def picture(request: web.Request) -> web.StreamResponse:
        (text,) = await asyncio.to_thread(
            robot.call, "classifier:rpc", "picture", request.match_info["id"]
        )
        return web.Response(body=base64.b64decode(text), content_type="image/jpeg")

    @routes.post("/do/{verb}")
    async def do(request: web.Request) -> web.StreamResponse:
        verb, words = request.match_info["verb"], await request.json()
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise UserError("send a list of strings")
        if verb == "say":
            robot.type_sentence(" ".join(words))
            return web.json_response([])
        if verb not in _COMMANDS:
            raise web.HTTPNotFound()
        return web.json_response(await asyncio.to_thread(robot.call, _COMMANDS[verb], verb, *words))

    @routes.get("/export")
    async def export(request: web.Request) -> web.StreamResponse:
        async with exporting:
            (size,) = await asyncio.to_thread(robot.call, "classifier:rpc", "export", timeout_s=600)
            name = {"Content-Disposition": 'attachment; filename="memory.sqlite"'}
            response = web.StreamResponse(headers=name)
            response.content_length = left = int(size)  # so that a broken download is seen as one
            await response.prepare(request)
            while left > 0:
                (text,) = await asyncio.to_thread(robot.call, "classifier:rpc", "export_more")
                await response.write(part := base64.b64decode(text))
                left -= len(part) or left
            return response

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    routes.static("/page", _PAGE)
    app = web.Application(middlewares=[guard(token), _explained], client_max_size=2**14)
    app.add_routes(routes)
    app.on_response_prepare.append(add_headers)
    return app


@contextmanager
def serving(app: web.Application, host: str, port: int) -> Iterator[int]:
    """Serve on a thread of its own. Gives the port: a free one, if the wanted one is taken."""
    try:
        listener = socket.create_server((host, port))
    except OSError:
        listener = socket.create_server((host, 0))
    loop, runner = (
        asyncio.new_event_loop(),
        web.AppRunner(app, access_log=None, shutdown_timeout=0.2),
    )
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.SockSite(runner, listener).start())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield listener.getsockname()[1]
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
