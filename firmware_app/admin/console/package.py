"""Persona and knowledge as one zip file, for the next kiosk. It has no visitors and no secrets."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from firmware_app.admin.backups import making, restoring
from firmware_app.admin.backups.archive import EXPORT_CONTENTS, is_a_backup
from firmware_app.admin.console import changes, limits, logos
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.knowledge import (
    ALWAYS,
    NOTHING,
    TYPED_PLACES,
    ReadFile,
    Tell,
    Withdrawn,
    check_name,
    open_library,
)
from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.branding import LOGO_NAME
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import Validity
from firmware_app.contracts.runtime import Clock
from firmware_app.engines.preparation.manifest import read_voices
from firmware_app.modules.domain import pictures
from firmware_app.modules.domain.ingest.limits import MARKUP_BYTES, PARAGRAPH_CHARACTERS, PASSAGES
from firmware_app.settings.loading import chosen_settings, load_settings

FORMAT, CONTENTS = 1, EXPORT_CONTENTS
MAX_MEMBERS = 5_000
LOGO = "look.logo"
# Directions, devices and hours belong to the kiosk where it stands.
CARRIED = (
    *("persona", "look", "speaking", "answers", "conduct", "privacy", "social", "links"),
    *("touch.suggestions", "models.voice"),
)
_PICTURE = re.compile(rf"{pictures.FOLDER}/[0-9a-f]+\.[a-z]+")
NOT_ONE = "That file is damaged, or is not an export of Usher's. Export it again."
A_BACKUP = "That file is a backup, not an export. Use “Restore from a file”, under Health."


class Stamp(BaseModel):
    format: int


class Packed(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=1000)]
    validity: Validity
    typed: bool
    passages: Annotated[list[Passage], Field(min_length=1, max_length=PASSAGES)]
    left_out: list[LeftOut] = []


class Contents(Stamp):
    settings: dict[str, Any]  # by dotted name
    documents: Annotated[list[Packed], Field(max_length=20_000)]


def write(data: Path, file: Path, part: str = "") -> dict[str, list[str]]:
    """The `part` is "persona", "knowledge" or, if empty, both. Gives the names in it."""
    values = changes.values_of(load_settings(data))
    settings = {name: value for name, value in values.items() if changes.is_under(name, *CARRIED)}
    if settings["models.voice"] not in ("", *read_voices()):
        del settings["models.voice"]  # a file on this kiosk
    if not logos.is_kept(data, settings[LOGO]):
        settings[LOGO] = ""
    settings = {} if part == "knowledge" else settings
    with open_library(data) as library, library.editing():
        documents = [
            Packed(
                name=d.name,
                validity=d.validity,
                typed=d.typed,
                passages=passages,
                left_out=library.left_out(d),
            )
            # Oldest first, so that the same facts win on the next kiosk.
            for d, passages in sorted(library.contents(), key=lambda each: each[0].sequence)
            if part != "persona"
        ]
        contents = Contents(format=FORMAT, settings=settings, documents=documents)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(CONTENTS, contents.model_dump_json(exclude_defaults=True))
            for name in _pictures_of(contents):
                archive.write(data / name, name)
            if logo := settings.get(LOGO):
                archive.write(data / logo, logo)
            _check_sizes(archive)
    return _names_in(contents)


def examine(data: Path, file: Path) -> dict[str, Any]:
    """Changes nothing. Gives the names in it, the documents that it would replace, and the
    settings for the editor to save, but for a `logo` that is not stored yet."""
    contents, notes = _read(file), []
    settings = {n: v for n, v in contents.settings.items() if changes.is_under(n, *CARRIED)}
    if settings.get("models.voice", "") not in ("", *changes.voices_on_disk()):
        settings["models.voice"] = ""
        notes.append("Its voice is not on this kiosk, so the usual one is used.")
    if logo := settings.get(LOGO):
        logos.check(file.parent / logo)
        del settings[LOGO]  # until it is stored, it would be refused
    try:
        changes.proposed(settings, chosen := chosen_settings(data), data)
    except Refused as error:
        bad = ", ".join(error.more.get("fields", ()))[:200]
        raise UsherError(f"That file has settings that cannot be used: {bad}.") from error
    preset = {name: value for name, value in settings.items() if name == "persona.preset"}
    anyway = changes.values_of(changes.proposed(preset, chosen, data)[1])
    settings = preset | {name: value for name, value in settings.items() if value != anyway[name]}
    names = _names_in(contents)
    with open_library(data) as library:
        held = {each.name for each in library.documents()} - {TYPED_PLACES}
    replaced = [name for name in names["documents"] if name in held]
    return names | {"replaced": replaced, "settings": settings, "logo": logo, "notes": notes}


def prepare(data: Path, file: Path, clock: Clock) -> dict[str, Any]:
    """As `examine`, but it stores the logo, and a backup by which the import can be undone."""
    found = examine(data, file)
    if found["documents"]:
        with making.undisturbed(data):
            found["notes"] += restoring.keep_what_it_replaces(data, clock)
    if logo := found.pop("logo"):
        in_use = load_settings(data).look.logo
        found["settings"][LOGO] = logos.add(data, file.parent / logo, in_use)
    return found


def take_in(data: Path, file: Path, tell: Tell, earlier: Withdrawn = NOTHING) -> None:
    """Stores the documents. Of those that came `earlier`, any that it lacks are removed."""
    readings = [
        ReadFile(
            d.name,
            [replace(p, document=d.name) for p in d.passages],
            d.validity,
            d.typed,
            file,
            d.left_out,
            is_imported=True,
        )
        for d in _read(file).documents
    ]
    if earlier.places and all(each.name != TYPED_PLACES for each in readings):
        readings.append(ReadFile(TYPED_PLACES, [], ALWAYS))  # so that this kiosk's own stay
    with open_library(data) as library:
        library.store(readings, tell, withdrawn=earlier)


def _names_in(contents: Contents) -> dict[str, list[str]]:
    typed = (p for each in contents.documents if each.name == TYPED_PLACES for p in each.passages)
    return {
        "documents": [each.name for each in contents.documents],
        "places": [each.subject for each in typed if each.place],
    }


def _read(file: Path) -> Contents:
    """Puts the pictures and the logo beside the file."""
    if is_a_backup(file):
        raise UsherError(A_BACKUP)
    try:
        with zipfile.ZipFile(file) as archive:
            _check_sizes(archive)
            text = _member(archive, CONTENTS)
            if Stamp.model_validate_json(text).format > FORMAT:
                raise UsherError("That file is from a newer Usher. Upgrade this one first.")
            contents = Contents.model_validate_json(text)
            (file.parent / pictures.FOLDER).mkdir(exist_ok=True)
            for name in _pictures_of(contents):
                if not _PICTURE.fullmatch(name):
                    raise UsherError(NOT_ONE)
                (file.parent / name).write_bytes(_member(archive, name))
            if logo := contents.settings.get(LOGO):
                if not (isinstance(logo, str) and LOGO_NAME.fullmatch(logo)):
                    raise UsherError(NOT_ONE)
                (file.parent / logo).write_bytes(_member(archive, logo))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValidationError) as e:
        raise UsherError(NOT_ONE) from e
    for document in contents.documents:
        check_name(document.name, document.typed)
        if not all(0 < len(each.text) <= PARAGRAPH_CHARACTERS for each in document.passages):
            raise UsherError(NOT_ONE)
    return contents


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No further than its stated size: `read()` would unpack it all before it looked."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UsherError(NOT_ONE)
    with archive.open(member) as opened:
        return opened.read(member.file_size)


def _check_sizes(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if (
        len(members) > MAX_MEMBERS
        or sum(each.file_size for each in members) > limits.PACKAGE_BYTES
        or archive.getinfo(CONTENTS).file_size > MARKUP_BYTES
    ):
        raise UsherError(
            f"An export holds up to {limits.PACKAGE_BYTES // 10**6} MB unzipped, of which "
            f"{MARKUP_BYTES // 10**6} MB text, in {MAX_MEMBERS:,} files. Use a backup for more."
        )


def _pictures_of(contents: Contents) -> list[str]:
    places = (each.place for document in contents.documents for each in document.passages)
    return sorted({place.picture for place in places if place and place.picture})
