"""File in, passages out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeVar

from firmware_app.contracts.blocks import Block, LeftOut, Table
from firmware_app.contracts.documents import DateOrder, Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language
from firmware_app.modules.domain.ingest import formats, limits
from firmware_app.modules.domain.ingest.footnotes import with_footnotes
from firmware_app.modules.domain.ingest.grids import with_tables_apart
from firmware_app.modules.domain.ingest.omissions import without_omissions

# By name, so that only the library for this file's format is loaded.
_READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "markdown",
    ".text": "markdown",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".docx": "word",
    ".pdf": "pdf",
    ".ics": "calendar",
}
SUFFIXES = frozenset(_READERS)
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
}
_Part = TypeVar("_Part")


class Reading(NamedTuple):
    passages: list[Passage]
    left_out: list[LeftOut]


def read_document(path: Path, today: date, date_order: DateOrder | None = None) -> Reading:
    """`today` gives a year to dates that have none; `date_order` says what 01/02/2030 means."""
    if not path.is_file():
        raise UsherError(f"There is no file {path}. Check the path.")
    left_out: list[LeftOut] = []
    try:
        blocks = list(_kept(_blocks(path, today), left_out))
        read = language.documents.passages(blocks, path.name, today, date_order)
        passages = _distinct(_kept(read, left_out))
    except UsherError as error:
        raise UsherError(f"{path.name}: {error}") from error
    except OSError as error:
        raise UsherError(
            f"{path.name}: it cannot be opened ({error.strerror}). Check its permissions."
        ) from error
    if not passages and left_out:
        raise UsherError(
            f"{path.name}: it has no sentences or table rows that can be used. "
            f"The first part was left out because {left_out[0].why}."
        )
    if not passages:
        raise UsherError(
            f"{path.name}: it has no sentences or table rows. Check that it is the right file."
        )
    return Reading(passages, list(dict.fromkeys(left_out)))


def _kept(parts: Iterable[_Part | LeftOut], left_out: list[LeftOut]) -> Iterator[_Part]:
    for part in parts:
        if isinstance(part, LeftOut):
            left_out.append(part)
        else:
            yield part


def _blocks(path: Path, today: date) -> Iterator[Block | LeftOut]:
    suffix = path.suffix.lower()
    if suffix not in _READERS:
        wanted = _SAVE_AS.get(suffix, ".md, .txt, .csv, .xlsx, .pdf, .docx, .html or .ics")
        kind = f"{suffix} files" if suffix else "files without an ending"
        raise UsherError(f"{kind} cannot be read. Save it as {wanted}.")
    if not path.stat().st_size:
        raise UsherError("it is empty. Check that it was saved.")
    limits.check_size(path.stat().st_size, limits.FILE_BYTES)
    reader = import_module(f"{formats.__name__}.{_READERS[suffix]}")
    blocks: list[Block | LeftOut] = (
        reader.read(path, today) if suffix == ".ics" else reader.read(path)
    )
    for block in blocks:
        if isinstance(block, Table):
            used = {n for row in block.rows for n, cell in enumerate(row.cells) if cell.strip()}
            limits.check(len(used), limits.COLUMNS, "columns")
        elif not isinstance(block, LeftOut):
            limits.check(len(block.text), limits.PARAGRAPH_CHARACTERS, "characters in a paragraph")
    return with_footnotes(list(without_omissions(with_tables_apart(blocks))))


def _distinct(passages: Iterable[Passage]) -> list[Passage]:
    """A fact that is repeated under one heading is kept once, where it first comes."""
    first: dict[Passage, Passage] = {}
    for passage in passages:
        first.setdefault(replace(passage, paragraph=0), passage)
        limits.check(len(first), limits.PASSAGES, "passages")
    return list(first.values())
