"""The first visit, logging in and out, and the guide's progress."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal, TypeAlias, get_args

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field, ValidationError

from firmware_app.admin.console.certificate import authority_to_trust
from firmware_app.admin.console.credentials import Login, is_the_code, is_the_password
from firmware_app.admin.console.files import own_folder, write_whole
from firmware_app.admin.console.guard import cookie_name, cookie_of
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of, to_save
from firmware_app.admin.console.site import Site

router = APIRouter()
Tried: TypeAlias = Annotated[str, Field(min_length=1, max_length=200)]
Chosen: TypeAlias = Annotated[str, Field(min_length=10, max_length=200)]
WRONG_CODE = (
    "That is not the code. It is on the kiosk's screen, and `usher console code` prints it."
)
WRONG_PASSWORD = "That is not the password."


class Code(JsonRequest):
    code: Tried


class FirstPassword(Code):
    password: Chosen


class LoginAttempt(JsonRequest):
    password: Tried


class NewPassword(JsonRequest):
    current: Tried
    password: Chosen


GuideStep = Literal["persona", "documents", "devices", "alerts", "try"]


class Guide(JsonRequest):
    done: list[GuideStep] = Field([], max_length=len(get_args(GuideStep)))
    finished: bool = False
    emergencies: Literal["console", "bell", "link", "nobody"] | None = None


@router.get("/healthz")
async def healthz(site: At) -> JSONResponse:
    """Gives `ready` and `troubles`, with status 200, or 503 while Usher is starting. A troubled
    part does not make it 503, since Usher goes on without it and a restart is no cure.
    """
    body = {"ready": site.is_ready, "troubles": site.troubles.headlines()}
    return JSONResponse(body, 200 if site.is_ready else 503)


@router.get("/session")
async def session(site: At, request: Request) -> Json:
    """Gives `state` (`setup`, `out` or `in`), `ready`, and the `csrf` token of a login."""
    return _described(site, site.logins.find(cookie_of(request)))


@router.post("/setup/code")
async def try_code(site: At, request: Request) -> Json:
    """Takes the one-time `code`, and gives `{}` if it is right. The code is not used up."""
    await _check_code(site, request, (await body_of(request, Code)).code)
    return {}


@router.post("/setup")
async def set_up(site: At, request: Request) -> JSONResponse:
    """Takes the one-time `code`, which is used up, and a first `password` of 10 to 200 characters.
    Gives the same as `/session`, and the login's cookie.
    """
    given = await body_of(request, FirstPassword)
    record = await _check_code(site, request, given.code)
    return await _set_password(site, request, record, given.password)


@router.post("/login")
async def log_in(site: At, request: Request) -> JSONResponse:
    """Takes the `password`. Gives the same as `/session`, and the login's cookie."""
    given = await body_of(request, LoginAttempt)
    if site.password.code:
        raise Refused(409, "There is no password yet. Please load this page again.")
    await _check(site, request, is_the_password, given.password, "password", WRONG_PASSWORD)
    return _logged_in(site, request)


@router.post("/api/logout")
async def log_out(site: At, request: Request) -> JSONResponse:
    """Ends this login."""
    site.logins.close(cookie_of(request))
    response = JSONResponse({})
    response.delete_cookie(cookie_name(request))
    return response


@router.post("/api/password")
async def change_password(site: At, request: Request) -> JSONResponse:
    """Takes the `current` password and a new `password`, and ends every other login. Gives the same
    as `/session`, with a new cookie and `csrf`.
    """
    given = await body_of(request, NewPassword)
    record = await _check(site, request, is_the_password, given.current, "current", WRONG_PASSWORD)
    return await _set_password(site, request, record, given.password)


@router.get("/api/guide")
def guide(site: At) -> Json:
    """Gives how far the set-up guide has got: `finished`, and the steps that are `done`, out of
    `persona`, `documents`, `devices`, `alerts` and `try`. `emergencies` reach a person by
    `console`, `bell` or `link`, or reach `nobody`.
    """
    with suppress(FileNotFoundError, ValidationError):
        saved = (own_folder(site.data) / "guide.json").read_bytes()
        return Guide.model_validate_json(saved).model_dump()
    return Guide(done=[]).model_dump()


@router.put("/api/guide")
async def keep_guide(site: At, request: Request) -> Json:
    """Takes the set-up guide's progress as `GET` gives it, saves it and gives it back."""
    given = await body_of(request, Guide)
    path = own_folder(site.data) / "guide.json"
    await asyncio.to_thread(write_whole, path, given.model_dump_json().encode())
    return given.model_dump()


@router.get("/api/certificate")
def certificate(site: At) -> Response:
    """Gives the kiosk's certificate authority as a file to install, or 404 without `--lan`."""
    if not (authority := authority_to_trust(own_folder(site.data))):
        raise Refused(404, "There is no certificate, since the console is not on the LAN.")
    return Response(authority, 200, to_save("usher.crt"), "application/x-x509-ca-cert")


async def _check_code(site: Site, request: Request, code: str) -> str:
    if not site.password.code:
        raise Refused(409, "A password has been set already. Please load this page again.")
    return await _check(site, request, is_the_code, code, "code", WRONG_CODE)


async def _check(
    site: Site, request: Request, fits: Callable[[str, str], bool], given: str, field: str, no: str
) -> str:
    """Gives the record that it fits."""
    address, record = request.client.host if request.client else "", site.password.record
    site.logins.count_try(address)
    is_right = await site.hashing.run(lambda: fits(record, given))
    if not is_right or site.password.record != record:
        raise Refused(422, no, fields={field: no})
    site.logins.forgive(address)
    return record


async def _set_password(site: Site, request: Request, record: str, password: str) -> JSONResponse:
    if not await site.hashing.run(lambda: site.password.replace(record, password)):
        raise Refused(409, "Someone else has just set the password. Please load this page again.")
    return _logged_in(site, request)


def _logged_in(site: Site, request: Request) -> JSONResponse:
    site.logins.close(cookie_of(request))
    cookie, login = site.logins.open()
    response = JSONResponse(_described(site, login))
    response.set_cookie(
        cookie_name(request),
        cookie,
        max_age=round(site.settings.console.session_hours * 3600),
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="strict",
    )
    return response


def _described(site: Site, login: Login | None) -> Json:
    state = "in" if login else "setup" if site.password.code else "out"
    return {"state": state, "csrf": login and login.csrf, "ready": site.is_ready}
