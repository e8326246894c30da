"""Joins two modules over MCP, inside the process."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import cache, wraps
from typing import Any, TypeAlias, TypeVar

from mcp import Client, MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import INTERNAL_ERROR, INVALID_PARAMS
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from firmware_app.contracts.control import Call, GoalFailed, Reason
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.clock import SystemClock

T = TypeVar("T")
Tool: TypeAlias = Callable[..., Awaitable[object]]

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Server(MCPServer):
    """Each tool returns a dataclass. A refusal is a JSON-RPC error whose `data.error` names it."""

    def __init__(self, name: str, tools: Iterable[Tool]) -> None:
        super().__init__(name, log_level="WARNING")
        for tool in tools:
            self.add_tool(_with_typed_errors(tool))

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError:
            raise
        except ToolError as error:
            raise MCPError(INVALID_PARAMS, str(error), {"error": "malformed"}) from error


class _NearServer(Server):
    """For a client in this process, which checks each answer against its Python type. Checking
    it against a JSON schema too, and tracing it, would double the cost of a call."""

    def __init__(self, name: str, tools: Iterable[Tool]) -> None:
        super().__init__(name, tools)
        self.middleware.clear()

    async def list_tools(self) -> list[Any]:
        tools = await super().list_tools()
        return [tool.model_copy(update={"output_schema": None}) for tool in tools]


def _with_typed_errors(tool: Tool) -> Tool:
    @wraps(tool)
    async def call(**arguments: object) -> object:
        try:
            return await tool(**arguments)
        except GoalFailed as failure:
            raise MCPError(INTERNAL_ERROR, failure.reason, {"error": failure.reason}) from failure

    return call


class McpPartner:
    def __init__(self, name: str, on_call: Callable[[Call], None], clock: Clock) -> None:
        self._name = name
        self._on_call = on_call
        self._clock = clock
        self._working_s = 0.0
        self.client: Client

    def timed(self, tool: Tool) -> Tool:
        @wraps(tool)
        async def call(**arguments: object) -> object:
            began = self._clock.monotonic()
            try:
                return await tool(**arguments)
            finally:
                self._working_s = self._clock.monotonic() - began

        return call

    async def ask(self, tool: str, answer_type: type[T], **arguments: object) -> T:
        began, answer = self._clock.monotonic(), None
        try:
            result = await self.client.call_tool(tool, to_jsonable_python(arguments))
            if not result.is_error:
                answer = _adapter(answer_type).validate_python(result.structured_content)
        except MCPError:
            pass
        took_s = self._clock.monotonic() - began
        self._on_call(Call(self._name, tool, began, took_s, self._working_s, arguments, answer))
        if answer is None:
            raise GoalFailed(Reason.PARTNER_UNAVAILABLE)
        typed: T = answer
        return typed


@asynccontextmanager
async def link(
    name: str,
    tools: Iterable[Tool],
    on_call: Callable[[Call], None] = lambda call: None,
    clock: Clock | None = None,
) -> AsyncIterator[McpPartner]:
    """Serve the tools, and connect a client to them."""
    partner = McpPartner(name, on_call, clock or SystemClock())
    async with Client(_NearServer(name, map(partner.timed, tools))) as partner.client:
        await partner.client.list_tools()  # the first call would otherwise wait for the schemas
        yield partner
