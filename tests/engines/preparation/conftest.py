import pytest
from huggingface_hub import constants

from firmware_app import bundled
from tests.engines.preparation import synthetic
from tests.engines.preparation.rig import Rig


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """Four plain downloads. The talk model is too big to be hashed at every start."""
    rig = Rig(tmp_path)
    address = rig.hub.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(bundled, "MODELS", tmp_path)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    rig.publish("vad", {"vad.onnx": b"voice activity" * 100})
    rig.publish("voice", {"en/v.onnx": synthetic.VOICE, "en/v.onnx.json": synthetic.VOICE_SETTINGS})
    rig.publish("hear", {"hear.bin": b"hearing" * 100})
    rig.publish("talk", {"talk.gguf": bytes(range(251)) * 48_000})
    yield rig
    rig.hub.stop()
