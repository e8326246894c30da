"""What each model should be, by models/manifest.toml, and what it is, by its receipt.

The manifest says where each comes from, and which ones each profile uses. A receipt beside each
says what it was built from and what its files should hold.
"""

import contextlib
import enum
import hashlib
import json
import os
import tomllib
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language

RECEIPT = "receipt.json"
ALWAYS_HASH_BYTES = 8_000_000  # hashing this much takes milliseconds


@dataclass(frozen=True)
class SourceFile:
    path: str
    size_bytes: int
    sha256: str = ""
    md5: str = ""  # where that is all that its publisher states

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def digest(self) -> tuple[str, str]:
        return ("sha256", self.sha256) if self.sha256 else ("md5", self.md5)

    def is_at(self, path: Path) -> bool:
        if not (path.is_file() and path.stat().st_size == self.size_bytes):
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, self.digest[0]).hexdigest() == self.digest[1]


@dataclass(frozen=True)
class Published:
    """Pinned files in a Hugging Face repository, or inside a wheel."""

    kind: Literal["hub", "wheel"]
    name: str
    revision: str
    files: tuple[SourceFile, ...]

    @property
    def size_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files)

    def identity(self) -> list[str]:
        return [" ".join([file.name, *file.digest]) for file in self.files]


@dataclass(frozen=True)
class Local:
    """A folder of the user's. Sizes and times identify it, since hashing would slow each start."""

    folder: Path
    stamps: tuple[str, ...]

    def identity(self) -> list[str]:
        return list(self.stamps)


@dataclass(frozen=True)
class Conversion:
    format: Literal["gguf", "ggml", "npz", "onnx"]
    quantisation: str
    size_bytes: int  # of the result; only the check for free space relies on it
    adapter: str = ""  # Usher's own, in models/adapters, which is added to the weights
    version: int = 1  # raised when a converter's output changes, so that old results are rebuilt

    @property
    def adapter_path(self) -> Path | None:
        return bundled.MODELS / "adapters" / self.adapter if self.adapter else None


@dataclass(frozen=True)
class Model:
    name: str  # also its subfolder of the model folder
    file: str  # the one that an engine opens
    licence: str
    source: Published | Local
    conversion: Conversion | None

    def recipe(self) -> list[str]:
        """Everything that decides the result. A model built from another recipe is out of date."""
        steps = self.source.identity()
        if how := self.conversion:
            steps.append(f"{how.format} {how.quantisation} version {how.version}")
            if how.adapter_path:
                steps.append(f"{how.adapter} sha256 {sha256_of(how.adapter_path)}")
        return [*steps, self.file]


@dataclass(frozen=True)
class Profile:
    gpu: bool
    roles: dict[str, Model]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_voices() -> dict[str, Model]:
    manifest = _manifest()
    voices = manifest["languages"][language.code]["voices"]
    return {name: _model(name, manifest["models"][name]) for name in voices}


def read_translator() -> Model:
    manifest = _manifest()
    return _model(name := manifest["also"]["translator"], manifest["models"][name])


def read_other_voices() -> dict[str, Model]:
    """By the code of the language."""
    manifest = _manifest()
    named = manifest["also"]["voices"].items()
    return {code: _model(name, manifest["models"][name]) for code, name in named}


def read_profiles() -> dict[str, Profile]:
    manifest = _manifest()
    models = {name: _model(name, entry) for name, entry in manifest["models"].items()}
    profiles, own = {}, manifest["languages"][language.code]
    for name, entry in manifest["profiles"].items():
        roles = own["roles"] | manifest["roles"] | entry["roles"] | own["profiles"][name]
        profiles[name] = Profile(entry["gpu"], {role: models[roles[role]] for role in roles})
    return profiles


def read_profile(name: str) -> Profile:
    profiles = read_profiles()
    if name not in profiles:
        raise UsherError(
            f"There is no model profile {name!r}. Set USHER_PROFILE to one of: "
            f"{', '.join(profiles)}."
        )
    return profiles[name]


def _manifest() -> dict[str, Any]:
    manifest = tomllib.loads((bundled.MODELS / "manifest.toml").read_text("utf-8"))
    models = manifest["models"]
    manifest["models"] = {n: models.get(each.get("like"), {}) | each for n, each in models.items()}
    return manifest


def _model(name: str, entry: dict[str, Any]) -> Model:
    files = tuple(SourceFile(**file) for file in entry["files"])
    kind: Literal["hub", "wheel"] = "wheel" if "wheel" in entry else "hub"
    source = Published(kind, entry[kind], entry["revision"], files)
    if "convert" not in entry:
        return Model(name, files[0].name, entry["licence"], source, None)
    how = Conversion(**entry["convert"])
    suffix = "bin" if how.format == "ggml" else how.format
    return Model(name, f"{name}.{suffix}", entry["licence"], source, how)


class Condition(enum.Enum):
    READY = "ready"
    MISSING = "missing"
    DAMAGED = "damaged"
    OUTDATED = "out of date"


@dataclass(frozen=True)
class Stamp:
    size_bytes: int
    mtime_ns: int
    sha256: str


def write_receipt(home: Path, model: Model) -> None:
    """Record every file in `home` as it is now."""
    _save(home, model, {path.name: _stamp(path) for path in sorted(home.iterdir())})


def examine(
    folder: Path, model: Model, *, rehash: bool = False, note_times: bool = True
) -> Condition:
    """Unless `rehash` is set, a big file is trusted while its size and time are as recorded."""
    home = folder / model.name
    if not home.exists():
        return Condition.MISSING
    try:
        receipt = json.loads((home / RECEIPT).read_bytes())
        if receipt["built_from"] != model.recipe():
            return Condition.OUTDATED
        recorded = {name: Stamp(**stamp) for name, stamp in dict(receipt["files"]).items()}
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return Condition.DAMAGED
    if model.file not in recorded:
        return Condition.DAMAGED

    found = {}
    for name, stamp in recorded.items():
        try:
            status = (home / name).stat()
            if status.st_size != stamp.size_bytes:
                return Condition.DAMAGED
            touched = status.st_mtime_ns != stamp.mtime_ns
            doubted = rehash or touched or stamp.size_bytes <= ALWAYS_HASH_BYTES
            found[name] = _stamp(home / name) if doubted else stamp
        except FileNotFoundError:
            return Condition.DAMAGED
        if found[name].sha256 != stamp.sha256:
            return Condition.DAMAGED
    if note_times and found != recorded:
        # A copied folder has new times. Noting them spares the next start, where that is allowed.
        with contextlib.suppress(OSError):
            _save(home, model, found)
    return Condition.READY


def _stamp(path: Path) -> Stamp:
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns, sha256_of(path))


def _save(home: Path, model: Model, stamps: dict[str, Stamp]) -> None:
    files = {name: asdict(stamp) for name, stamp in stamps.items()}
    draft = home / f".{uuid.uuid4().hex}"
    try:
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"built_from": model.recipe(), "files": files}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(home / RECEIPT)
    finally:
        draft.unlink(missing_ok=True)
