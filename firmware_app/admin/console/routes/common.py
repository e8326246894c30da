"""What every route needs: the site, a checked body, and ways to hand over a file."""

import csv
import io
import shutil
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import HTTPConnection

from firmware_app.admin.console.refusals import at_fault, explained
from firmware_app.admin.console.site import Site
from firmware_app.admin.knowledge import MAX_TYPED_WORDS, one_line
from firmware_app.language import language


class JsonRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


B = TypeVar("B", bound=BaseModel)


async def _site(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


At: TypeAlias = Annotated[Site, Depends(_site)]
Json: TypeAlias = dict[str, Any]
Offset: TypeAlias = Annotated[int, Query(ge=0, le=10**9)]
Limit: TypeAlias = Annotated[int, Query(ge=1, le=500)]
Sought: TypeAlias = Annotated[str, Query(max_length=200)]


def _worded(text: str) -> str:
    if not 0 < len(language.text.words(text)) <= MAX_TYPED_WORDS:
        raise ValueError(f"please use from 1 to {MAX_TYPED_WORDS} words")
    return text


def _worded_or_blank(text: str) -> str:
    return text and _worded(text)


Brief: TypeAlias = Annotated[str, Field(max_length=200), AfterValidator(one_line)]
Name: TypeAlias = Annotated[Brief, AfterValidator(_worded)]
Remark: TypeAlias = Annotated[Brief, AfterValidator(_worded_or_blank)]
Typed: TypeAlias = Annotated[
    str, Field(max_length=1000), AfterValidator(one_line), AfterValidator(_worded)
]


def seen(name: str | None, version: int | None) -> tuple[str, int] | None:
    if name is None:
        return None
    if version is None:
        raise at_fault({"version": "Please give the version that you are changing."})
    return name, version


async def body_of(request: Request, kind: type[B]) -> B:
    """Pydantic's own parser, unlike FastAPI's, bounds nesting and refuses half a character."""
    try:
        return kind.model_validate_json(await request.body() or b"{}")
    except ValidationError as error:
        raise explained(error.errors()) from error


def to_save(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def as_csv(name: str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Response:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_cell(row[c]) for c in columns] for row in rows)])
    # Excel takes a file with no byte-order mark for its own code page.
    return Response(text.getvalue().encode("utf-8-sig"), 200, to_save(name), "text/csv")


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, and may split cells at ; or a tab."""
    if not isinstance(value, str):
        return value
    parts = " ".join(value.split()).split(";")
    return ";".join("'" * part.lstrip(' "').startswith(tuple("=+-@")) + part for part in parts)


@asynccontextmanager
async def scratch_folder(site: Site) -> AsyncIterator[Path]:
    """It stays unless something goes wrong."""
    site.require_ready()
    folder = site.jobs.new_folder()
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
