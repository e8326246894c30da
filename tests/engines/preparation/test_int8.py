from contextlib import closing

import numpy as np
import pytest

from firmware_app.engines.preparation.int8 import write_int8
from firmware_app.engines.weights import Weights
from tests.engines.preparation.synthetic import random_weights, safetensors, write_files

MATRIX = "encoder.layer.0.intermediate.dense.weight"
TABLE = "embeddings.word_embeddings.weight"
KEPT = {
    "encoder.layer.0.intermediate.dense.bias": (200,),
    "encoder.layer.0.relative_attention_bias.weight": (32, 4),
    "embeddings.position_embeddings.weight": (200, 64),
}


@pytest.fixture
def original():
    weights = random_weights({MATRIX: (200, 64), TABLE: (50, 64), **KEPT})
    for name in (MATRIX, TABLE):
        weights[name][0] = 0
        weights[name][1] *= 1000
    return weights


@pytest.fixture
def converted(original, tmp_path):
    files = {"config.json": b"{}", "tokenizer.json": b"[]"}
    files["model.safetensors"] = safetensors(original, "F32")
    write_int8(write_files(tmp_path / "sources", files), tmp_path / "model.npz")
    with closing(Weights(tmp_path / "model.npz")) as weights:
        yield weights


@pytest.mark.parametrize(("name", "steps"), [(MATRIX, 63), (TABLE, 127)])
def test_each_row_is_within_half_a_step_whatever_the_size_of_the_others(
    original, converted, name, steps
):
    rounded, scales = converted.quantised(name)
    assert rounded.dtype == np.int8
    error = np.abs(rounded * scales[:, None] - original[name]).max(axis=1)
    assert (error <= 0.501 * np.abs(original[name]).max(axis=1) / steps).all()


def test_two_products_of_a_matrix_and_bytes_add_up_within_16_bits(converted):
    rounded, _ = converted.quantised(MATRIX)
    assert 2 * 255 * np.abs(rounded.astype(int)).max() < 2**15


def test_the_rest_is_kept_as_it_was(original, converted, tmp_path):
    for name in KEPT:
        assert np.array_equal(converted.whole(name), original[name])
    assert (tmp_path / "config.json").read_bytes() == b"{}"
    assert (tmp_path / "tokenizer.json").read_bytes() == b"[]"


def test_an_adapter_is_added_to_its_matrix_and_brings_its_own_arrays(original, converted, tmp_path):
    rng = np.random.default_rng(0)
    up, down = (rng.integers(-127, 128, shape, np.int8) for shape in ((200, 4), (4, 64)))
    steps = np.array([1, 2, 3, 4], np.float32) / 10_000
    parts = {f"{MATRIX}.up": up, f"{MATRIX}.down": down, f"{MATRIX}.steps": steps}
    np.savez(tmp_path / "adapter.npz", labels=np.array(["a", "b"]), **parts)
    write_int8(tmp_path / "sources", tmp_path / "fitted.npz", tmp_path / "adapter.npz")
    with closing(Weights(tmp_path / "fitted.npz")) as fitted:
        rounded, scales = fitted.quantised(MATRIX)
        wanted = original[MATRIX] + up.astype(float) @ np.diag(steps) @ down
        assert (np.abs(rounded * scales[:, None] - wanted).max(axis=1) <= 0.501 * scales).all()
        assert fitted.words("labels") == ["a", "b"]
        assert np.array_equal(fitted.quantised(TABLE)[0], converted.quantised(TABLE)[0])


def test_a_tables_rows_are_read_from_the_file(converted):
    rounded, scales = converted.quantised(TABLE)
    ids = [49, 0, 1, 49]
    assert np.array_equal(converted.table(TABLE).rows(ids), rounded[ids] * scales[ids, None])
