import pickle
import struct

import numpy as np
import onnxruntime
import pytest

from firmware_app.engines.preparation.formats import UnusableError
from firmware_app.engines.preparation.speaker_onnx import read_checkpoint, write_speaker_onnx

WIDTH, BANDS = 6, 4


def pushed(value):
    return pickle.dumps(value, 2)[2:-1]


def checkpoint(weights):
    """In PyTorch's older format, written opcode by opcode since there is no PyTorch here."""
    items = b""
    for name, values in weights.items():
        storage = b"(" + pushed("storage") + b"ctorch\nFloatStorage\n" + pushed(name) + b"tQ"
        view = storage + pushed(1) + pushed(values.shape) + pushed(())
        items += pushed(name) + b"ctorch._utils\n_rebuild_tensor_v2\n(" + view + b"tR"
    state = b"(" + pushed("model_state") + b"(" + items + b"dd."
    stored = (struct.pack("<qf", each.size + 1, 9) + each.tobytes() for each in weights.values())
    return pickle.dumps(0) * 3 + state + pickle.dumps(list(weights)) + b"".join(stored)


@pytest.fixture
def weights():
    shapes = {"linear.weight": (WIDTH, WIDTH), "linear.bias": (WIDTH,)}
    for n in range(3):
        shapes[f"lstm.weight_ih_l{n}"] = (4 * WIDTH, WIDTH if n else BANDS)
        shapes[f"lstm.weight_hh_l{n}"] = (4 * WIDTH, WIDTH)
        shapes[f"lstm.bias_ih_l{n}"] = shapes[f"lstm.bias_hh_l{n}"] = (4 * WIDTH,)
    rng = np.random.default_rng(0)
    return {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}


def by_pytorchs_equations(weights, frames):
    for n in range(3):
        part = {k[5:-3]: v for k, v in weights.items() if k.endswith(f"_l{n}")}
        hidden = cell = np.zeros(WIDTH)
        outputs = []
        for frame in frames:
            summed = part["weight_ih"] @ frame + part["weight_hh"] @ hidden
            gates = (summed + part["bias_ih"] + part["bias_hh"]).reshape(4, -1)
            let_in, keep, _, let_out = 1 / (1 + np.exp(-gates))
            cell = keep * cell + let_in * np.tanh(gates[2])
            outputs.append(hidden := let_out * np.tanh(cell))
        frames = outputs
    return np.maximum(weights["linear.weight"] @ hidden + weights["linear.bias"], 0)


def test_the_converted_model_computes_what_the_checkpoint_does(weights, tmp_path):
    (tmp_path / "pretrained.pt").write_bytes(checkpoint(weights))
    write_speaker_onnx(tmp_path, tmp_path / "model.onnx")
    mel = np.random.default_rng(1).random((9, 2, BANDS), np.float32)
    (vectors,) = onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, {"mel": mel})
    wanted = [by_pytorchs_equations(weights, mel[:, window]) for window in range(2)]
    assert vectors.any()
    assert vectors[-1] == pytest.approx(np.array(wanted), abs=1e-4)


def test_code_in_a_checkpoint_is_refused_and_not_run(tmp_path):
    (path := tmp_path / "pretrained.pt").write_bytes(
        b"cos\nmkdir\n(" + pushed(str(tmp_path / "ran")) + b"tR."
    )
    with pytest.raises(UnusableError, match=r"os\.mkdir"):
        read_checkpoint(path)
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_that_is_cut_short_is_refused(weights, tmp_path):
    (path := tmp_path / "pretrained.pt").write_bytes(checkpoint(weights)[:-20])
    with pytest.raises(UnusableError, match="not the expected checkpoint"):
        read_checkpoint(path)
