"""What every route needs: the site, a checked body, and ways to hand over a file."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.requests import HTTPConnection

from firmware_app.admin.console.refusals import explained
from firmware_app.admin.console.site import Site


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
