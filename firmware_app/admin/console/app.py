"""Joins the routes, the pages and the handling of errors."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from firmware_app.admin.console.mcp_routes import PREFIX, McpRoutes
from firmware_app.admin.console.refusals import Refused, explained
from firmware_app.admin.console.routes import (
    health,
    knowledge,
    live,
    login,
    people,
    settings,
    sockets,
    transfer,
)
from firmware_app.admin.console.site import Site
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.editing import Missing

STATIC = Path(__file__).parent / "static"
_FILES = (login, settings, live, sockets, knowledge, transfer, people, health)
_pages = APIRouter()


@_pages.get("/")
async def page() -> FileResponse:
    """Gives the console's page."""
    return FileResponse(STATIC / "index.html")


def application(
    site: Site, mcp: McpRoutes, lifespan: Callable[[object], AbstractAsyncContextManager[None]]
) -> FastAPI:
    routers = [_pages, *(file.router for file in _FILES)]
    app = FastAPI(openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    app.router.routes += [route for router in routers for route in router.routes]
    app.mount(PREFIX, mcp)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.state.site = site
    for kind in (UsherError, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(Exception, _apologise)
    return app


async def _apologise(request: Request, error: Exception) -> Response:
    """uvicorn goes on to log it."""
    return Refused(500, "Something went wrong inside Usher. Please try again.").response()


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refused():
            refusal = error
        case RequestValidationError():
            refusal = explained(error.errors(), skip=1)
        case HTTPException():
            refusal = Refused(error.status_code, f"{error.detail}.", error.headers)
        case OSError():
            refusal = Refused(
                507, f"The disk refused: {error.strerror}. Check that it is not full."
            )
        case _:
            refusal = Refused(404 if isinstance(error, Missing) else 409, str(error))
    return refusal.response()
