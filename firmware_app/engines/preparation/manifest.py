"""Reads models/manifest.toml: where each model comes from, and which ones each profile uses."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language


@dataclass(frozen=True)
class SourceFile:
    path: str
    size_bytes: int
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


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
        return [f"{file.name} sha256 {file.sha256}" for file in self.files]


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
