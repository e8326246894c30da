import json

import pytest

from firmware_app.engines.preparation.whisper_ggml import write_whisper_ggml
from tests.engines.preparation import synthetic
from tests.engines.preparation.rig import refusal
from tests.engines.preparation.synthetic import VOICE, VOICE_SETTINGS, write_files

GGUF = b"GGUF" + bytes(60)
WHISPER = synthetic.whisper_files()


@pytest.fixture(scope="module")
def ggml(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("whisper"), WHISPER)
    write_whisper_ggml(folder, folder / "ears.bin", "F16")
    return (folder / "ears.bin").read_bytes()


def test_one_folder_can_supply_three_roles_and_none_is_downloaded(rig, ggml, monkeypatch):
    files = {"a.gguf": GGUF, "b.bin": ggml, "c.onnx": VOICE, "c.onnx.json": VOICE_SETTINGS}
    others = {"pytorch_model.bin": b"PK" * 40, "mmproj-a.gguf": GGUF, "._a.gguf": b"\0"}
    mine = write_files(rig.root / "mine", files | others)
    monkeypatch.setenv("HOME", str(rig.root))
    own = {"talk": "~/mine", "hear": mine, "voice": mine}
    rig.prepare(**own)
    paths = rig.locate(**own)
    assert [paths.talk, paths.hear, paths.voice] == [mine / name for name in list(files)[:3]]
    assert rig.hub.requests == [("vad/vad.onnx", 0)]
    assert rig.locate(talk=paths.talk, hear=paths.hear, voice=paths.voice) == paths


def test_a_split_gguf_is_one_model(rig):
    parts = {f"big-0000{number}-of-00002.gguf": GGUF for number in (1, 2)}
    mine = write_files(rig.root / "mine", parts)
    rig.prepare(talk=mine)
    assert rig.locate(talk=mine).talk.name == "big-00001-of-00002.gguf"


@pytest.mark.parametrize(
    ("role", "files", "named", "expected"),
    [
        ("talk", {}, "absent.gguf", "there is no file or folder"),
        ("talk", {"notes.txt": b""}, "", "holds no GGUF chat model"),
        ("talk", {"a.gguf": GGUF, "b.gguf": GGUF}, "", "holds 2 models (a.gguf, b.gguf)"),
        ("talk", {"a.gguf": b"version https://git-lfs"}, "", "a.gguf is not a GGUF"),
        ("talk", WHISPER, "model.safetensors", "is not a GGUF"),
        ("hear", {"a.gguf": GGUF}, "a.gguf", "is not a Whisper model"),
        ("hear", {"a.bin": b"lmgg" + bytes(60)}, "a.bin", "is not a Whisper model"),
        ("hear", synthetic.chat_files(), "", "holds no Whisper model"),
        ("hear", WHISPER | {"config.json": b"{"}, "", "config.json is not a valid JSON"),
        ("hear", {k: v for k, v in WHISPER.items() if "vocab" not in k}, "", "no vocab.json"),
        ("voice", {"a.onnx": b""}, "a.onnx", "is not a Piper voice"),
        ("voice", {"a.onnx": VOICE}, "", "no a.onnx.json beside it"),
        ("voice", {"a.onnx": VOICE, "a.onnx.json": b"[]"}, "", "not a valid JSON object"),
        ("voice", {"a.onnx": VOICE, "a.onnx.json": b"{}"}, "", "has no 'audio'"),
    ],
)
def test_a_mistake_names_the_setting_and_the_cause(rig, role, files, named, expected):
    own = {role: write_files(rig.root / "mine", files) / named}
    for action in (rig.locate, rig.prepare):
        message = refusal(action, **own)
        assert message.startswith(f"models.{role}: ")
        assert expected in message
    assert rig.hub.requests == []


@pytest.mark.parametrize("setting", ["~no-such-user/a.gguf", "/a\0b", "/" + "long" * 2000])
def test_an_impossible_path_is_one_line(rig, setting):
    assert refusal(rig.locate, talk=setting).startswith("models.talk: ")


@pytest.mark.parametrize("kept_bytes", [100, 65_000, 300_000, -1])
def test_a_cut_ggml_file_is_refused(rig, ggml, kept_bytes):
    mine = write_files(rig.root / "mine", {"ears.bin": ggml[:kept_bytes]})
    assert "cut short" in refusal(rig.locate, hear=mine)


def test_a_whisper_folder_is_converted_and_again_when_it_changes(rig):
    mine = write_files(rig.root / "mine/whisper", WHISPER)
    rig.prepare()
    assert "has not been converted yet. Run `usher models`" in refusal(rig.locate, hear=mine)
    rig.prepare(quick=True, hear=mine)
    converted = rig.locate(hear=mine).hear
    first = converted.read_bytes()
    assert converted.is_relative_to(rig.folder)
    assert rig.locate(hear=mine / "model.safetensors").hear == converted
    assert rig.locate(hear=mine.parent).hear == converted

    write_files(mine, synthetic.whisper_files(vocab_size=301, dtype="F16"))
    assert "has changed since it was converted" in refusal(rig.locate, hear=mine)
    rig.prepare(quick=True, hear=mine)
    assert rig.locate(hear=mine).hear.read_bytes() != first
    assert {path.name for path in mine.iterdir()} == set(WHISPER)


def config_with(**changes):
    return {"config.json": json.dumps(json.loads(WHISPER["config.json"]) | changes).encode()}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"model.safetensors": WHISPER["model.safetensors"][:-1]}, "cut short"),
        ({"model.safetensors": b"version https://git-lfs"}, "cut short"),
        ({"model.safetensors": WHISPER["model.safetensors"].replace(b"F32", b"I32")}, "I32"),
        ({"vocab.json": b'{"a": 5}'}, "not a Whisper vocabulary"),
        (config_with(decoder_layers=2), "no tensor decoder.layers.1."),
        (config_with(vocab_size=299), "no tensor decoder.embed_tokens.weight"),
        (config_with(d_model=None), "no usable d_model"),
    ],
)
def test_a_broken_whisper_folder_is_one_line_and_leaves_nothing(rig, change, expected):
    mine = write_files(rig.root / "mine", WHISPER | change)
    assert expected in refusal(rig.prepare, hear=mine)
    assert rig.contents() == {"vad", "voice"}
