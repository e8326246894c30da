import errno
import os
from pathlib import Path

import pytest

from firmware_app.engines.preparation import manifest
from tests.engines.preparation.rig import flip_a_byte, refusal

DAMAGE = {
    "cut short": ("talk/talk.gguf", lambda path: os.truncate(path, 1000)),
    "rewritten": ("talk/talk.gguf", lambda path: flip_a_byte(path, keep_time=False)),
    "small file rotted": ("vad/vad.onnx", lambda path: flip_a_byte(path, keep_time=True)),
    "voice settings gone": ("voice/v.onnx.json", Path.unlink),
    "receipt gone": ("hear/receipt.json", Path.unlink),
    "receipt zeroed": ("hear/receipt.json", lambda path: path.write_bytes(bytes(99))),
    "receipt of another shape": ("hear/receipt.json", lambda path: path.write_text("[1]")),
}


@pytest.fixture
def hashed(monkeypatch):
    names, sha256_of = [], manifest.sha256_of
    monkeypatch.setattr(
        manifest, "sha256_of", lambda path: names.append(path.name) or sha256_of(path)
    )
    return names


def test_missing_models_name_the_cure_and_nothing_is_fetched_or_made(rig):
    assert refusal(rig.locate).endswith("is missing. Run `usher models`.")
    assert rig.hub.requests == []
    assert not rig.folder.exists()


@pytest.mark.parametrize(("name", "spoil"), DAMAGE.values(), ids=DAMAGE)
def test_damage_is_named_and_a_quick_run_repairs_it(rig, name, spoil):
    rig.prepare()
    whole = rig.locate()
    spoil(rig.folder / name)
    message = refusal(rig.locate)
    assert message.startswith(f"The {name.split('/')[0]} model")
    assert message.endswith("is damaged. Run `usher models`.")
    rig.prepare(quick=True)
    assert rig.locate() == whole


def test_a_new_pin_makes_a_model_out_of_date(rig):
    rig.prepare()
    rig.publish("hear", {"hear.bin": b"better hearing"})
    assert "out of date" in refusal(rig.locate)
    rig.prepare(quick=True)
    assert rig.locate().hear.read_bytes() == b"better hearing"


def test_a_big_file_is_hashed_only_once_after_its_time_changes(rig, hashed):
    rig.prepare()
    hashed.clear()
    talk = rig.locate().talk
    assert "talk.gguf" not in hashed
    os.utime(talk, (1, 1))
    rig.locate()
    rig.locate()
    assert hashed.count("talk.gguf") == 1


def test_a_read_only_copy_works(rig, monkeypatch):
    rig.prepare()
    paths = rig.locate()
    os.utime(paths.talk, (1, 1))
    (rig.folder / ".lock").unlink(missing_ok=True)
    real_open = Path.open

    # Permission bits would not stop tests that run as root.
    def read_only(path, mode="r", *arguments, **options):
        if not mode.startswith("r"):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", read_only)
    assert rig.locate() == paths
    rig.prepare()
    assert not (rig.folder / ".lock").exists()
