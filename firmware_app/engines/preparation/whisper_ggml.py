"""Writes a Hugging Face Whisper folder in whisper.cpp's ggml format, a few rows at a time."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import gguf
from gguf import GGMLQuantizationType as TensorType

from firmware_app.engines.mel import mel_filters
from firmware_app.engines.preparation import formats
from firmware_app.engines.preparation.formats import UnusableError
from firmware_app.engines.preparation.progress import bar
from firmware_app.engines.preparation.tensors import Tensor, list_tensors

# The values from config.json that open a ggml file, in order.
HEADER_KEYS = (
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
)

FILE_TYPES = {"F16": 1, "Q8_0": 1000 * gguf.GGML_QUANT_VERSION + 7}
FFT_SIZE = 400  # a window of 25 ms


class Slot(NamedTuple):
    name: str
    published: str
    shape: tuple[int, ...]
    precision: str | None  # None for those that take the file's quantisation


def slots(config: dict[str, Any]) -> Iterator[Slot]:
    width = config["d_model"]
    yield from _layer("encoder.conv1", "encoder.conv1", width, config["num_mel_bins"], 3)
    yield from _layer("encoder.conv2", "encoder.conv2", width, width, 3)
    yield from _layer("encoder.ln_post", "encoder.layer_norm", width)
    yield from _layer("decoder.ln", "decoder.layer_norm", width)
    words = (config["vocab_size"], width)
    yield Slot("decoder.token_embedding.weight", "decoder.embed_tokens.weight", words, None)
    for side, length in (("encoder", "max_source_positions"), ("decoder", "max_target_positions")):
        places = (config[length], width)
        yield Slot(f"{side}.positional_embedding", f"{side}.embed_positions.weight", places, "F32")
        for number in range(config[f"{side}_layers"]):
            block, layer = f"{side}.blocks.{number}", f"{side}.layers.{number}"
            yield from _attention(f"{block}.attn", f"{layer}.self_attn", width)
            if side == "decoder":
                yield from _attention(f"{block}.cross_attn", f"{layer}.encoder_attn", width)
            yield from _layer(f"{block}.mlp_ln", f"{layer}.final_layer_norm", width)
            yield from _layer(f"{block}.mlp.0", f"{layer}.fc1", 4 * width, width)
            yield from _layer(f"{block}.mlp.2", f"{layer}.fc2", width, 4 * width)


def _attention(name: str, published: str, width: int) -> Iterator[Slot]:
    yield from _layer(f"{name}_ln", f"{published}_layer_norm", width)
    yield from _layer(f"{name}.query", f"{published}.q_proj", width, width)
    yield Slot(f"{name}.key.weight", f"{published}.k_proj.weight", (width, width), None)  # no bias
    yield from _layer(f"{name}.value", f"{published}.v_proj", width, width)
    yield from _layer(f"{name}.out", f"{published}.out_proj", width, width)


def _layer(name: str, published: str, *shape: int) -> Iterator[Slot]:
    precision = {1: "F32", 2: None, 3: "F16"}[len(shape)]  # a norm, a matrix, a convolution
    yield Slot(f"{name}.weight", f"{published}.weight", shape, precision)
    yield Slot(f"{name}.bias", f"{published}.bias", shape[:1], "F32")


def write_whisper_ggml(source: Path, target: Path, quantisation: str) -> None:
    config = _read_config(source / "config.json")
    vocabulary = _read_vocabulary(formats.vocabulary_file(source))
    tensors = list(_match(source, config))
    filters = mel_filters(config["num_mel_bins"], FFT_SIZE)
    total_bytes = sum(tensor.size_bytes for _, tensor in tensors)
    with (
        target.open("wb") as file,
        bar(desc="  converting", total=total_bytes, unit="B", unit_scale=True) as progress,
    ):
        sizes = [config[key] for key in HEADER_KEYS]
        file.write(formats.GGML_HEADER.pack(formats.GGML_MAGIC, *sizes, FILE_TYPES[quantisation]))
        file.write(_integers(*filters.shape) + filters.tobytes())
        file.write(_integers(len(vocabulary)))
        file.writelines(_integers(len(token)) + token for token in vocabulary)
        for slot, tensor in tensors:
            _write_tensor(file, slot, tensor, TensorType[slot.precision or quantisation])
            progress.update(tensor.size_bytes)


def _read_config(path: Path) -> dict[str, Any]:
    config = formats.read_json(path)
    for key in HEADER_KEYS:
        if not isinstance(config.get(key), int) or not 0 < config[key] < 1_000_000:
            raise UnusableError(f"{path} has no usable {key}. Get the file again.")
    if config["d_model"] % 32:
        raise UnusableError(f"{path} has a d_model that Q8_0 cannot hold. Use a ggml .bin file.")
    return config


def _read_vocabulary(path: Path) -> list[bytes]:
    """The ordinary tokens in order. whisper.cpp works out the special ones that follow."""
    # Byte-level BPE spells printable bytes as themselves, and the rest from U+0100 up.
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable}
    byte_of |= {chr(256 + rank): byte for rank, byte in enumerate(others)}
    content = formats.read_json(path)
    try:
        numbers = content["model"]["vocab"] if path.name == "tokenizer.json" else content
        texts = {number: text for text, number in numbers.items()}
        count = numbers.get("<|endoftext|>", len(texts))
        return [bytes(byte_of[letter] for letter in texts[number]) for number in range(count)]
    except (KeyError, TypeError, AttributeError) as error:
        raise UnusableError(f"{path} is not a Whisper vocabulary. Get the file again.") from error


def _match(source: Path, config: dict[str, Any]) -> Iterator[tuple[Slot, Tensor]]:
    found = {name.removeprefix("model."): tensor for name, tensor in list_tensors(source).items()}
    for slot in slots(config):
        tensor = found.get(slot.published)
        if tensor is None or tensor.shape != slot.shape:
            raise UnusableError(
                f"{source} has no tensor {slot.published} of the shape that its config.json "
                "implies. Copy the whole model."
            )
        yield slot, tensor


def _write_tensor(file: BinaryIO, slot: Slot, tensor: Tensor, kind: TensorType) -> None:
    is_column = slot.name.startswith("encoder.conv") and slot.name.endswith(".bias")
    shape = (*tensor.shape, 1) if is_column else tensor.shape
    name = slot.name.encode()
    file.write(_integers(len(shape), len(name), kind, *reversed(shape)) + name)
    for rows in tensor.slabs():
        file.write(gguf.quants.quantize(rows, kind).tobytes())


def _integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)
