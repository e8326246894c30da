"""Opens a file as text or as an Office archive, and says what is wrong if it is neither."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest import limits

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]|\A%PDF-|\A\{\\rtf")
# UTF-8 read as Windows-1252, and the DOS pound sign read as Windows-1252.
_GARBLED = re.compile(r"[ÂÃ][\xa0-\xbf]|â€|â‚¬|œ\d|\ufffd")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also wraps a new file that has a password


def text_of(path: Path) -> str:
    from bs4 import UnicodeDammit

    limits.check_size(path.stat().st_size, limits.TEXT_BYTES)
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    text = re.sub(r"\r\n?", "\n", decoded.unicode_markup or "")
    if _BINARY.search(text):
        raise UsherError("it is not plain text. Give it its true ending, or save it as UTF-8 text.")
    if not (decoded.original_encoding or "").startswith(("utf", "windows-1252")):
        raise UsherError("its text is in an unknown encoding. Save it again as UTF-8.")
    if garbled := _GARBLED.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise UsherError(
            f"line {line} has garbled characters ({garbled[0]!r}). "
            "Correct them, and save it again as UTF-8."
        )
    return text


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Format libraries raise errors of every type on a damaged file."""
    try:
        yield
    except (UsherError, ImportError, PermissionError):
        raise
    except Exception as error:
        raise UsherError(f"it is damaged, or is not {kind}. Open it and save it again.") from error


def office_archive(path: Path) -> io.BytesIO:
    """Its text and formatting, with Strict Open XML renamed to the kind that the libraries read."""
    with path.open("rb") as file:
        if file.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise UsherError(
                "it has a password, or is in the old Office format. "
                f"Save it as {path.suffix.lower()} without a password."
            )
    result = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(result, "w") as copy:
        sizes = {part.filename: part.file_size for part in archive.infolist()}
        markup = {name: size for name, size in sizes.items() if name.endswith((".xml", ".rels"))}
        limits.check_size(sum(sizes.values()), limits.UNZIPPED_BYTES, " unzipped")
        limits.check_size(
            sum(markup.values()), limits.MARKUP_BYTES, " of text and formatting, unzipped"
        )
        for name in sizes:
            content = archive.read(name) if name in markup or name.endswith(".vml") else b""
            copy.writestr(
                name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
            )
    return result


def unread_pictures(count: int, at: str = "") -> list[LeftOut]:
    what = f"{count} pictures" if count > 1 else "a picture"
    return [LeftOut(at, what, "words in a picture cannot be read")] if count else []
