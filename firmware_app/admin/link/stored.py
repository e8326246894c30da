"""How the link is set up, and what it remembers. Neither is in a backup or an export.

They hold secrets and this kiosk's identity, which a second kiosk must never be given.
"""

import logging
import re
import secrets
import ssl
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from firmware_app.admin.console.files import own_folder, write_whole
from firmware_app.admin.link import sealing
from firmware_app.contracts.table import Table

log = logging.getLogger(__name__)

Part: TypeAlias = Literal["knowledge", "persona"]
Version: TypeAlias = tuple[int, str]  # the higher wins. The kiosk's id settles a tie
ADDRESS = "broker-address"  # systemd/usher-link.service reads it
_HOST = re.compile(r"[a-z0-9]([a-z0-9._-]*[a-z0-9])?|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*", re.I)


def _host(typed: str) -> str:
    host = typed.strip().removeprefix("[").removesuffix("]")
    if host and not _HOST.fullmatch(host):
        raise ValueError("please give only a name or an address, such as 192.168.1.20")
    return host


def _authority(text: str) -> str:
    try:
        if text.strip():
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text.strip())
    except (ssl.SSLError, TypeError):
        raise ValueError("that is not a certificate; it starts with -----BEGIN") from None
    return text.strip()


Printable: TypeAlias = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class LinkSettings(Table):
    on: bool = False
    name: Annotated[Printable, Field(max_length=60)] = ""  # of this kiosk
    host: Annotated[str, Field(max_length=253), AfterValidator(_host)] = ""
    port: Annotated[int, Field(ge=1, le=65535)] = 8883
    tls: bool = True
    authority: Annotated[str, Field(max_length=20_000), AfterValidator(_authority)] = ""
    username: Printable = ""
    password: Annotated[Printable, Field(repr=False)] = ""
    key: Annotated[
        str, Field(max_length=100, repr=False, default_factory=sealing.new_key),
        AfterValidator(sealing.tidied_key),
    ]  # fmt: skip
    sends_words: bool = False  # a visitor's, with an alert
    follows: bool = True  # it takes what other kiosks publish

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class SharedNotice(BaseModel):
    text: Annotated[str, Field(max_length=1000)]
    first_day: date
    last_day: date
    is_on: bool
    version: Version

    @property
    def key(self) -> str:
        return f"{self.first_day} {self.last_day} {self.text}"


class Contents(BaseModel):
    """The names in a publication. Whatever the next one lacks is withdrawn."""

    documents: list[str] = []
    places: list[str] = []


class Held(BaseModel):
    version: Version = (0, "")
    contents: Contents = Contents()


class Memory(BaseModel):
    kiosk: str = Field(default_factory=lambda: secrets.token_hex(6))
    counter: int = 0
    on_since: str = ""  # local time
    sent_alerts: list[str] = []
    notices: dict[str, SharedNotice] = {}
    held: dict[Part, Held] = {}


class _Saved(BaseModel):
    settings: LinkSettings = Field(default_factory=LinkSettings.model_construct)
    memory: Memory = Field(default_factory=Memory)


class LinkStore:
    def __init__(self, data: Path) -> None:
        self.folder = data / "console"
        self._data, self._path = data, self.folder / "link.json"
        self.is_damaged = False
        try:
            saved = _Saved.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError) as error:
            saved, self.is_damaged = _Saved(), not isinstance(error, FileNotFoundError)
        self.settings, self.memory = saved.settings, saved.memory

    def configure(self, settings: LinkSettings) -> None:
        """Raises OSError, and then nothing has changed."""
        self._write(settings)
        self.settings, self.is_damaged = settings, False
        if settings.on:
            write_whole(self.folder / ADDRESS, settings.address.encode())
        else:
            (self.folder / ADDRESS).unlink(missing_ok=True)

    def save(self) -> None:
        """A full disk must not hold an alert back."""
        try:
            self._write(self.settings)
        except OSError as error:
            log.warning("The link's memory cannot be saved: %s", error.strerror)

    def next_version(self, unix_s: float) -> Version:
        """Later than any that this kiosk has seen, whatever the clocks say."""
        self.memory.counter = max(self.memory.counter + 1, int(unix_s))
        return self.memory.counter, self.memory.kiosk

    def has_seen(self, version: Version) -> None:
        self.memory.counter = max(self.memory.counter, version[0])

    def _write(self, settings: LinkSettings) -> None:
        own_folder(self._data)
        saved = _Saved(settings=settings, memory=self.memory)
        write_whole(self._path, saved.model_dump_json().encode())
