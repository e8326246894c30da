"""Takes an upload straight to the disk, a piece at a time."""

import asyncio
import shutil
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Literal

from fastapi import Request
from pydantic import BaseModel, ConfigDict, ValidationError
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from firmware_app.admin.console import limits
from firmware_app.admin.console.refusals import Refused, at_fault, explained

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
NAME_BYTES, FIELD_BYTES = 200, 100
SPARE_BYTES = 50_000_000  # that an upload leaves for the appliance's own writing
NOT_A_FORM = "Please send the documents as a form, with each under `files`."


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")
    first_day: date | None = None
    last_day: date | None = None
    dates: Literal["dmy", "mdy"] | None = None
    replace: bool = False


async def take_body(request: Request, file: Path) -> None:
    _require_room(request, file.parent)
    with file.open("wb") as written:
        async for piece in request.stream():
            await asyncio.to_thread(written.write, piece)
        if not written.tell():
            raise Refused(422, "That file is empty. Check that it is the right one.")


async def take_form(request: Request, folder: Path) -> tuple[list[str], Options]:
    """Gives the names of the documents. The pictures that came with them are in the folder too."""
    _require_room(request, folder)
    kind, details = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data":
        raise Refused(422, NOT_A_FORM)
    fields: dict[str, str] = {}
    names: list[str] = []
    has_ended = False

    def on_field(field: Field) -> None:
        if len(fields) > len(Options.model_fields) or len(field.value or b"") > FIELD_BYTES:
            raise Refused(422, NOT_A_FORM)
        fields[(field.field_name or b"").decode()] = (field.value or b"").decode()

    def on_file(file: File) -> None:
        stack.callback(file.close)
        names.append(name := _checked((file.file_name or b"").decode(), names))
        if file.in_memory:
            file.flush_to_disk()
        file.file_object.flush()
        (folder / name).hardlink_to((file.actual_file_name or b"").decode())

    def on_end() -> None:
        nonlocal has_ended
        has_ended = True

    try:
        with ExitStack() as stack:
            parser = FormParser(
                "multipart/form-data",
                on_field=on_field,
                on_file=on_file,
                on_end=on_end,
                boundary=details.get(b"boundary"),
                config={"UPLOAD_DIR": str(folder), "MAX_MEMORY_FILE_SIZE": 0},
            )
            async for piece in request.stream():
                await asyncio.to_thread(parser.write, piece)
            parser.finalize()
        options = Options.model_validate({name: text for name, text in fields.items() if text})
    except ValidationError as error:
        raise explained(error.errors()) from error
    except (FormParserError, UnicodeDecodeError) as error:
        raise Refused(422, NOT_A_FORM) from error
    if not has_ended:
        raise Refused(422, "The upload was cut short. Please try again.")
    if (options.first_day or date.min) > (options.last_day or date.max):
        raise at_fault({"last_day": "The last day cannot be before the first."})
    if not (documents := [name for name in names if not name.lower().endswith(PICTURES)]):
        raise _bad_files("Please choose a document. A picture goes with one that names it.")
    return documents, options


def _checked(sent: str, others: list[str]) -> str:
    name = " ".join(sent.replace("\\", "/").rpartition("/")[2].split())
    if len(others) >= limits.UPLOAD_FILES:
        raise Refused(413, f"Please send at most {limits.UPLOAD_FILES} files at a time.")
    if not name.strip(".") or not name.isprintable() or len(name.encode()) > NAME_BYTES:
        raise _bad_files("One of the files has a name that cannot be used. Please rename it.")
    if name in others:
        raise _bad_files(f"Two of the files are called {name}. Please rename one of them.")
    return name


def _bad_files(words: str) -> Refused:
    return Refused(422, words, fields={"files": words})


def _require_room(request: Request, folder: Path) -> None:
    if int(request.headers.get("content-length", 0)) + SPARE_BYTES > shutil.disk_usage(folder).free:
        raise Refused(507, "The kiosk's disk is too full for that. Please remove some documents.")
