"""Writes a SmolLM2 or SmolLM3 folder as an unquantised GGUF file, one tensor at a time."""

from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from firmware_app.engines.preparation.formats import read_json
from firmware_app.engines.preparation.progress import bar
from firmware_app.engines.preparation.tensors import STORAGE, Tensor, adapted, list_tensors

# By config.json's model_type: llama.cpp's architecture, and its name for the rule that splits
# text before the merges. Only "llama-bpe" also takes a word whole if the vocabulary has it.
FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"),
}


def write_chat_gguf(source: Path, target: Path, name: str, adapter: Path | None = None) -> None:
    fitted = dict(np.load(adapter)) if adapter else {}
    config = read_json(source / "config.json")
    architecture, splitter = FAMILIES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = list_tensors(source)
    own_names = {each: names[each.removesuffix(".weight")] + ".weight" for each in tensors}
    with closing(gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])) as writer:
        writer.add_name(name)
        _describe_network(writer, config)
        _describe_tokenizer(writer, source, config, splitter)
        for published, tensor in tensors.items():
            dtype = _stored_as(published, tensor, fitted)
            size_bytes = int(np.prod(tensor.shape)) * STORAGE[dtype].itemsize
            kind = gguf.GGMLQuantizationType[dtype]
            writer.add_tensor_info(
                own_names[published], tensor.shape, STORAGE[dtype], size_bytes, kind
            )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        total_bytes = sum(tensor.size_bytes for tensor in tensors.values())
        with bar(desc="  converting", total=total_bytes, unit="B", unit_scale=True) as progress:
            for published, tensor in tensors.items():
                values = _values(published, tensor, fitted)
                writer.write_tensor_data(_in_order(own_names[published], values, config))
                progress.update(tensor.size_bytes)


def _stored_as(name: str, tensor: Tensor, adapter: dict[str, NDArray[Any]]) -> str:
    """llama.cpp's norms are F32, and bfloat16 would round away much of what an adapter adds."""
    return "F32" if len(tensor.shape) == 1 else "F16" if f"{name}.up" in adapter else tensor.dtype


def _values(name: str, tensor: Tensor, adapter: dict[str, NDArray[Any]]) -> NDArray[Any]:
    if len(tensor.shape) > 1 and f"{name}.up" not in adapter:
        return tensor.stored()
    storage = STORAGE[_stored_as(name, tensor, adapter)]
    return adapted(name, tensor, adapter).astype(storage)


def _in_order(name: str, values: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    if name.endswith("attn_q.weight"):
        return _pair_rotary_rows(values, config["num_attention_heads"])
    if name.endswith("attn_k.weight"):
        return _pair_rotary_rows(values, config["num_key_value_heads"])
    return values


def _pair_rotary_rows(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    first_halves, second_halves = np.split(np.arange(len(weights)).reshape(heads, -1), 2, axis=1)
    return weights[np.stack([first_halves, second_halves], axis=-1).ravel()]


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, source: Path, config: dict[str, Any], splitter: str
) -> None:
    tokenizer = read_json(source / "tokenizer.json")
    tokens = [(f"[PAD{number}]", gguf.TokenType.UNUSED) for number in range(config["vocab_size"])]
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number] = (text, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    merges = tokenizer["model"]["merges"]  # "a b" in older files, ["a", "b"] in newer ones

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)  # the chat template writes every special token
    writer.add_chat_template(_chat_template(source))


def _chat_template(source: Path) -> str:
    if (source / "chat_template.jinja").exists():
        return (source / "chat_template.jinja").read_text("utf-8")
    return str(read_json(source / "tokenizer_config.json")["chat_template"])
