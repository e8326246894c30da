import dataclasses
import re
import tomllib
from pathlib import Path

import llama_cpp
import pytest

from firmware_app import bundled
from firmware_app.engines.preparation.locate import ModelPaths, locate
from firmware_app.engines.preparation.manifest import read_other_voices, read_profiles, read_voices
from firmware_app.engines.preparation.whisper_ggml import FILE_TYPES
from tests.engines.preparation.rig import own_models, refusal

PROFILES = read_profiles()
MODELS = (
    {model.name: model for profile in PROFILES.values() for model in profile.roles.values()}
    | read_voices()
    | {voice.name: voice for voice in read_other_voices().values()}
)


def test_every_profile_fills_every_role_and_only_large_needs_a_gpu():
    roles = {field.name for field in dataclasses.fields(ModelPaths)} - {"gpu", "rehear"}
    assert all(set(profile.roles) - {"rehear"} == roles for profile in PROFILES.values())
    gpus = {name: profile.gpu for name, profile in PROFILES.items()}
    assert gpus == {"lite": False, "standard": False, "large": True}


def test_every_entry_is_used():
    assert set(tomllib.loads((bundled.MODELS / "manifest.toml").read_text())["models"]) == {*MODELS}


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_model_is_pinned_and_documented(model):
    source = model.source
    assert re.fullmatch(r"[0-9a-f]{40}" if source.kind == "hub" else r"[\d.]+", source.revision)
    assert len({file.name for file in source.files}) == len(source.files)
    for file in source.files:
        assert re.fullmatch(r"[0-9a-f]{64}", file.sha256) or re.fullmatch(r"[0-9a-f]{32}", file.md5)
        assert file.size_bytes > 0
    page = (Path(__file__).parents[3] / "docs/licences.md").read_text()
    licence = model.licence.split()[0]
    assert any(source.name in line and licence in line for line in page.splitlines())


def test_every_quantisation_is_one_that_its_converter_knows():
    for how in filter(None, (model.conversion for model in MODELS.values())):
        if how.format == "gguf":
            assert hasattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{how.quantisation}")
        elif how.format == "npz":
            assert how.quantisation == "int8"
        elif how.format == "onnx":
            assert how.quantisation == "float32"
        else:
            assert (how.format, how.quantisation in FILE_TYPES) == ("ggml", True)


def test_a_voice_comes_with_its_settings():
    for profile in PROFILES.values():
        voice = profile.roles["voice"]
        assert [file.name for file in voice.source.files] == [voice.file, f"{voice.file}.json"]


def test_an_unknown_profile_lists_the_known_ones(tmp_path):
    message = refusal(locate, tmp_path, "light", own_models())
    assert "'light'" in message
    assert "lite, standard, large" in message
