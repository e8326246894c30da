"""File in, passages out."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from importlib import import_module
from pathlib import Path

from firmware_app.contracts.blocks import Block, Table
from firmware_app.contracts.documents import DateOrder, Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language
from firmware_app.modules.domain.ingest import formats, limits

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
}
SUFFIXES = frozenset(_READERS)
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
}


def read_document(path: Path, today: date, date_order: DateOrder | None = None) -> list[Passage]:
    """`today` gives a year to dates that have none; `date_order` says what 01/02/2030 means."""
    if not path.is_file():
        raise UsherError(f"There is no file {path}. Check the path.")
    try:
        passages = _distinct(
            language.documents.passages(_blocks(path), path.name, today, date_order)
        )
    except UsherError as error:
        raise UsherError(f"{path.name}: {error}") from error
    except OSError as error:
        raise UsherError(
            f"{path.name}: it cannot be opened ({error.strerror}). Check its permissions."
        ) from error
    if not passages:
        raise UsherError(
            f"{path.name}: it has no sentences or table rows. Check that it is the right file."
        )
    return passages


def _blocks(path: Path) -> list[Block]:
    suffix = path.suffix.lower()
    if suffix not in _READERS:
        wanted = _SAVE_AS.get(suffix, ".md, .txt, .csv, .xlsx, .pdf, .docx or .html")
        kind = f"{suffix} files" if suffix else "files without an ending"
        raise UsherError(f"{kind} cannot be read. Save it as {wanted}.")
    if not path.stat().st_size:
        raise UsherError("it is empty. Check that it was saved.")
    limits.check_size(path.stat().st_size, limits.FILE_BYTES)
    blocks: list[Block] = import_module(f"{formats.__name__}.{_READERS[suffix]}").read(path)
    for block in blocks:
        if isinstance(block, Table):
            used = {n for row in block.rows for n, cell in enumerate(row.cells) if cell.strip()}
            limits.check(len(used), limits.COLUMNS, "columns")
        else:
            limits.check(len(block.text), limits.PARAGRAPH_CHARACTERS, "characters in a paragraph")
    return blocks


def _distinct(passages: Iterable[Passage]) -> list[Passage]:
    """A fact that is repeated under one heading is kept once, where it first comes."""
    first: dict[Passage, Passage] = {}
    for passage in passages:
        first.setdefault(replace(passage, paragraph=0), passage)
        limits.check(len(first), limits.PASSAGES, "passages")
    return list(first.values())
