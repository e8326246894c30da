"""Tiny models with random weights, laid out as their publishers lay out the real ones."""

import json

import numpy as np

WIDTH = 64
HEADS = 4
KEY_HEADS = 2
HEAD_WIDTH = WIDTH // HEADS
TEMPLATE = "{% for m in messages %}<|im_start|>{{ m.content }}<|im_end|>{% endfor %}"
VOICE = b"\x08\x08" + bytes(range(256)) * 40
VOICE_SETTINGS = json.dumps(
    {"audio": {}, "espeak": {}, "num_speakers": 1, "num_symbols": 256, "phoneme_id_map": {}}
).encode()


def safetensors(weights, dtype):
    header, body = {"__metadata__": {"format": "pt"}}, b""
    for name, values in weights.items():
        if dtype == "BF16":
            data = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        else:
            data = values.astype({"F32": "<f4", "F16": "<f2"}[dtype]).tobytes()
        offsets = [len(body), len(body) + len(data)]
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": offsets}
        body += data
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + body


def random_weights(shapes):
    """Values that bfloat16 holds exactly."""
    random = np.random.default_rng(7)
    weights = {}
    for name, shape in shapes.items():
        values = random.normal(1 if name.endswith("norm.weight") else 0, 0.2, shape)
        weights[name] = (values.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
    return weights


def byte_tokens():
    """The 256 single bytes, in the spelling and order of GPT-2."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    return [chr(code) for code in [*visible, *range(256, 324)]]


def chat_weights():
    shapes = {"model.embed_tokens.weight": (264, WIDTH), "model.norm.weight": (WIDTH,)}
    for part, shape in {
        "input_layernorm": (WIDTH,),
        "post_attention_layernorm": (WIDTH,),
        "self_attn.q_proj": (WIDTH, WIDTH),
        "self_attn.k_proj": (KEY_HEADS * HEAD_WIDTH, WIDTH),
        "self_attn.v_proj": (KEY_HEADS * HEAD_WIDTH, WIDTH),
        "self_attn.o_proj": (WIDTH, WIDTH),
        "mlp.gate_proj": (96, WIDTH),
        "mlp.up_proj": (96, WIDTH),
        "mlp.down_proj": (WIDTH, 96),
    }.items():
        shapes[f"model.layers.0.{part}.weight"] = shape
    return random_weights(shapes)


def chat_files(model_type="llama"):
    """SmolLM2's layout, or SmolLM3's: shards, merges as pairs, the template in its own file."""
    config = {
        "model_type": model_type,
        "vocab_size": 264,
        "max_position_embeddings": 64,
        "num_hidden_layers": 1,
        "hidden_size": WIDTH,
        "intermediate_size": 96,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500,
        "bos_token_id": 259,
        "eos_token_id": 260,
    }
    tokens = [*byte_tokens(), "hi", "12", "ok"]  # no merge leads to the last
    vocabulary = {text: number for number, text in enumerate(tokens)}
    merges = ["h i", "1 2"] if model_type == "llama" else [["h", "i"], ["1", "2"]]
    added = [
        {"id": 259, "content": "<|im_start|>", "special": True},
        {"id": 260, "content": "<|im_end|>", "special": True},
    ]
    tokenizer = {"model": {"vocab": vocabulary, "merges": merges}, "added_tokens": added}
    files = {"config.json": _json(config), "tokenizer.json": _json(tokenizer)}
    weights = list(chat_weights().items())
    if model_type == "llama":
        files["tokenizer_config.json"] = _json({"chat_template": TEMPLATE})
        files["model.safetensors"] = safetensors(dict(weights), "BF16")
    else:
        files["chat_template.jinja"] = TEMPLATE.encode()
        files["model-00001-of-00002.safetensors"] = safetensors(dict(weights[:5]), "BF16")
        files["model-00002-of-00002.safetensors"] = safetensors(dict(weights[5:]), "BF16")
    return files


def whisper_weights(vocab_size=300):
    shapes = {
        "encoder.conv1.weight": (WIDTH, 80, 3),
        "encoder.conv2.weight": (WIDTH, WIDTH, 3),
        "encoder.embed_positions.weight": (1500, WIDTH),
        "decoder.embed_positions.weight": (448, WIDTH),
        "decoder.embed_tokens.weight": (vocab_size, WIDTH),
    }
    for side in ("encoder", "decoder"):
        layer = f"{side}.layers.0"
        shapes[f"{side}.layer_norm.weight"] = shapes[f"{layer}.final_layer_norm.weight"] = (WIDTH,)
        shapes[f"{layer}.fc1.weight"] = (4 * WIDTH, WIDTH)
        shapes[f"{layer}.fc2.weight"] = (WIDTH, 4 * WIDTH)
    for side, attention in [("encoder", "self"), ("decoder", "self"), ("decoder", "encoder")]:
        shapes[f"{side}.layers.0.{attention}_attn_layer_norm.weight"] = (WIDTH,)
        for part in ("q", "k", "v", "out"):
            shapes[f"{side}.layers.0.{attention}_attn.{part}_proj.weight"] = (WIDTH, WIDTH)
    for name, shape in list(shapes.items()):
        if "embed" not in name and "k_proj" not in name:
            shapes[name.replace(".weight", ".bias")] = shape[:1]
    return random_weights({f"model.{name}": shape for name, shape in shapes.items()})


def whisper_files(vocab_size=300, dtype="F32"):
    config = {
        "model_type": "whisper",
        "vocab_size": vocab_size,
        "d_model": WIDTH,
        "num_mel_bins": 80,
        "max_source_positions": 1500,
        "max_target_positions": 448,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "encoder_attention_heads": 1,
        "decoder_attention_heads": 1,
    }
    tokens = [*byte_tokens(), "ĠcafÃ©", "<|endoftext|>"]
    return {
        "config.json": _json(config),
        "vocab.json": _json({text: number for number, text in enumerate(tokens)}),
        "model.safetensors": safetensors(whisper_weights(vocab_size), dtype),
    }


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def _json(value):
    return json.dumps(value).encode()
