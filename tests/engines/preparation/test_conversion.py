"""The converters' results, as the real runtimes read them."""

import json
import subprocess
import sys

import gguf
import llama_cpp
import numpy as np
import pytest

from firmware_app.engines.mel import mel_filters
from firmware_app.engines.preparation import formats, tensors
from firmware_app.engines.preparation.chat_gguf import write_chat_gguf
from firmware_app.engines.preparation.quantise import quantise
from firmware_app.engines.preparation.whisper_ggml import write_whisper_ggml
from tests.engines.preparation import synthetic
from tests.engines.preparation.rig import refusal
from tests.engines.preparation.synthetic import HEAD_WIDTH, HEADS, KEY_HEADS, write_files

# In a child, since whisper.cpp crashes on a file that it cannot load.
LOAD_WHISPER = """
import sys, _pywhispercpp as whisper
options = whisper.whisper_context_default_params()
context = whisper.whisper_init_from_file_with_params(sys.argv[1], options)
print(whisper.whisper_is_multilingual(context), whisper.whisper_token_to_bytes(context, 256))
"""


def published_logits(tokens):
    """The last token's logits, worked out from the weights as they are published."""
    weights = {name.split(".")[-2]: values for name, values in synthetic.chat_weights().items()}
    half = HEAD_WIDTH // 2
    angles = np.outer(np.arange(len(tokens)), 500 ** (-np.arange(half) / half))[:, None]

    def norm(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[name]

    def heads(x, name):
        return (x @ weights[name].T).reshape(len(tokens), -1, HEAD_WIDTH)

    def rotate(x):
        turned = (x[..., :half] + 1j * x[..., half:]) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], axis=-1)

    state = weights["embed_tokens"][tokens]
    x = norm(state, "input_layernorm")
    keys = rotate(heads(x, "k_proj")).repeat(HEADS // KEY_HEADS, axis=1)
    values = heads(x, "v_proj").repeat(HEADS // KEY_HEADS, axis=1)
    scores = np.exp((rotate(heads(x, "q_proj"))[-1] * keys).sum(-1) / np.sqrt(HEAD_WIDTH))
    attended = ((scores / scores.sum(0))[..., None] * values).sum(0).ravel()
    state = state[-1] + weights["o_proj"] @ attended
    x = norm(state, "post_attention_layernorm")
    gate = weights["gate_proj"] @ x
    state += weights["down_proj"] @ (gate / (1 + np.exp(-gate)) * (weights["up_proj"] @ x))
    return weights["embed_tokens"] @ norm(state, "norm")


@pytest.mark.parametrize(
    ("family", "ending"), [("llama", [16, 17, 78, 74]), ("smollm3", [257, 258])]
)
def test_llama_cpp_computes_what_the_published_weights_do(tmp_path, family, ending):
    write_files(tmp_path, synthetic.chat_files(family))
    write_chat_gguf(tmp_path, tmp_path / "whole.gguf", "tiny")
    quantise(tmp_path / "whole.gguf", tmp_path / "small.gguf", "Q8_0")
    kinds = {tensor.tensor_type.name for tensor in gguf.GGUFReader(tmp_path / "small.gguf").tensors}
    assert kinds == {"Q8_0", "F32"}

    # Rounding moves a logit by hundredths, Q8_0 by tenths, and unpaired rotary rows by units.
    for name, tolerance in (("whole.gguf", 0.1), ("small.gguf", 0.8)):
        path = str(tmp_path / name)
        model = llama_cpp.Llama(path, n_ctx=64, n_threads=1, logits_all=True, verbose=False)
        assert model.metadata["tokenizer.chat_template"] == synthetic.TEMPLATE
        tokens = model.tokenize(b"<|im_start|>hi!12ok<|im_end|>", special=True)
        assert tokens == [259, 256, 0, *ending, 260]
        model.eval(tokens)
        logits = model.scores[len(tokens) - 1]
        np.testing.assert_allclose(logits, published_logits(tokens), atol=tolerance)


def test_a_failed_quantisation_is_one_line(tmp_path):
    (tmp_path / "whole.gguf").write_bytes(b"not a model")
    message = refusal(quantise, tmp_path / "whole.gguf", tmp_path / "small.gguf", "Q8_0")
    assert message.startswith("Quantising small.gguf failed")


@pytest.mark.parametrize(("vocab_size", "multilingual"), [(51864, 0), (51865, 1)])
def test_whisper_cpp_loads_every_tensor_and_the_vocabulary(tmp_path, vocab_size, multilingual):
    write_files(tmp_path, synthetic.whisper_files(vocab_size))
    write_whisper_ggml(tmp_path, tmp_path / "ears.bin", "Q8_0")
    formats.check_ggml_is_whole(tmp_path / "ears.bin")
    command = [sys.executable, "-c", LOAD_WHISPER, tmp_path / "ears.bin"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == f"{multilingual} {' café'.encode()!r}\n"


def test_whisper_gives_the_same_file_from_any_precision_or_vocabulary_file(tmp_path, monkeypatch):
    usual = write_files(tmp_path / "usual", synthetic.whisper_files())
    write_whisper_ggml(usual, tmp_path / "usual.bin", "Q8_0")
    files = synthetic.whisper_files(dtype="BF16")
    tokenizer = {"model": {"vocab": json.loads(files.pop("vocab.json"))}}
    files["tokenizer.json"] = json.dumps(tokenizer).encode()
    monkeypatch.setattr(tensors, "SLAB_VALUES", 1000)
    write_whisper_ggml(write_files(tmp_path / "other", files), tmp_path / "other.bin", "Q8_0")
    assert (tmp_path / "other.bin").read_bytes() == (tmp_path / "usual.bin").read_bytes()


@pytest.mark.parametrize(("bands", "first_weight"), [(80, 0.02486259), (128, 0.01237399)])
def test_the_mel_filters_are_the_ones_that_whisper_was_trained_with(bands, first_weight):
    filters = mel_filters(bands, 400)
    assert filters.shape == (bands, 201)
    assert filters[0, 1] == pytest.approx(first_weight, rel=1e-5)
    np.testing.assert_allclose(filters[-20:].sum(axis=1) * 40, 1, rtol=0.05)  # bins are 40 Hz
