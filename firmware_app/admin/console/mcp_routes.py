"""Offers the MCP servers over streamable HTTP. Their tools still run on the dialogue loop."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import wraps

from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from firmware_app.runtime.mcp_link import Server, Tool

PREFIX = "/api/mcp"
MAX_BODY_BYTES = 16_000
_CHECKED_BY_THE_GUARD = TransportSecuritySettings(enable_dns_rebinding_protection=False)


class McpRoutes:
    """It is served from before the modules run, and has no servers until `offer`."""

    def __init__(self) -> None:
        self._apps: dict[str, ASGIApp] = {}
        self._offered: asyncio.Queue[dict[str, Server]] = asyncio.Queue()
        self._loop: asyncio.AbstractEventLoop | None = None

    def offer(self, tools: Mapping[str, Sequence[Tool]], loop: asyncio.AbstractEventLoop) -> None:
        """From any thread but the console's. Returns once they are served."""
        servers = {
            name: Server(name, (_on(loop, tool) for tool in each)) for name, each in tools.items()
        }

        async def hand_over() -> None:
            self._offered.put_nowait(servers)
            await self._offered.join()

        if self._loop:
            asyncio.run_coroutine_threadsafe(hand_over(), self._loop).result()

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        serving = asyncio.create_task(self._serve())
        yield
        serving.cancel()
        await asyncio.wait([serving])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._apps.get(scope["path"].rstrip("/").removeprefix(f"{PREFIX}/"))
        absent = JSONResponse({"error": "There is no such server, or mcp.on is false."}, 404)
        await (app or absent)({**scope, "path": "/", "root_path": ""}, receive, send)

    async def _serve(self) -> None:
        async with AsyncExitStack() as stack:
            for name, server in (await self._offered.get()).items():
                app = server.streamable_http_app(
                    streamable_http_path="/",
                    json_response=True,
                    stateless_http=True,
                    max_request_body_size=MAX_BODY_BYTES,
                    transport_security=_CHECKED_BY_THE_GUARD,
                )
                await stack.enter_async_context(server.session_manager.run())
                self._apps[name] = app
            self._offered.task_done()
            await asyncio.Event().wait()


def _on(loop: asyncio.AbstractEventLoop, tool: Tool) -> Tool:
    @wraps(tool)
    async def call(**arguments: object) -> object:
        async def there() -> object:
            return await tool(**arguments)

        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(there(), loop))

    return call
