"""The pretrained networks under PyTorch, each frozen and given a low-rank adapter to fit.

An adapter file holds only what was fitted. `usher models` adds it to the published weights.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel, PreTrainedTokenizerFast
from transformers.models.t5.modeling_t5 import T5Attention

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A processor with no bfloat16 of its own emulates it, many times more slowly than float32.
HAS_BFLOAT = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
FLOAT = torch.bfloat16 if HAS_BFLOAT else torch.float32
MAX_TOKENS = 160
TOKENS_AT_ONCE = 12_000 if DEVICE == "cuda" else 600
Texts = Sequence[str] | Sequence[tuple[str, str]]


def folder_of(name: str, models: Path | None) -> Path:
    wanted = ["config.json", "tokenizer.json", "model.safetensors"]
    return models / name if models else Path(snapshot_download(name, allow_patterns=wanted))


class Adapted(nn.Module):
    """A frozen linear layer, plus the product of two thin matrices."""

    def __init__(self, weight: Tensor, bias: Tensor | None, rank: int, gain: float) -> None:
        super().__init__()
        self.register_buffer("weight", weight.detach().to(FLOAT))
        self.register_buffer("bias", None if bias is None else bias.detach().float())
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / math.sqrt(weight.shape[1]))
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))
        self.gain = gain

    def forward(self, x: Tensor) -> Tensor:
        frozen = functional.linear(x := x.to(FLOAT), self.weight, self.bias).flatten(0, -2)
        thin = functional.linear(x, self.down).flatten(0, -2)
        return torch.addmm(frozen, thin, self.up.T, alpha=self.gain).unflatten(0, x.shape[:-1])


class Network(nn.Module):
    """Gives the mean of the tokens' states, or with a head a linear function of that."""

    adapted: dict[str, Adapted]  # by the name of the layer in the published file
    head: nn.Linear | None

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
        self.config = json.loads((folder / "config.json").read_text())

    def encode(self, texts: Texts) -> list[Any]:
        """Each as its ids and their types."""
        tokenizer = self.tokenizer.backend_tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        found = tokenizer.encode_batch(list(texts))
        return [np.array([each.ids, each.type_ids], np.int32) for each in found]

    def run(self, encoded: Sequence[Any]) -> Tensor:
        """In parts of like length, so that less of the work is padding."""
        parts = -(-sum(each.shape[1] for each in encoded) // TOKENS_AT_ONCE)
        order = np.argsort([each.shape[1] for each in encoded])
        found = [self._padded([encoded[n] for n in part]) for part in np.array_split(order, parts)]
        return torch.cat(found)[np.argsort(order)]

    def _padded(self, encoded: Sequence[Any]) -> Tensor:
        longest = -(-max(each.shape[1] for each in encoded) // 8) * 8
        padded = np.zeros((3, len(encoded), longest), np.int64)
        for row, each in enumerate(encoded):
            padded[:2, row, : each.shape[1]], padded[2, row, : each.shape[1]] = each, 1
        ids, types, mask = torch.from_numpy(padded).to(DEVICE, non_blocking=True)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT):
            states = self(ids, types, mask)
        mean = (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(mean) if self.head else mean

    @torch.no_grad()
    def outputs(self, texts: Texts) -> Tensor:
        return self.run(self.encode(texts)).cpu()

    def start_head(self, texts: Texts, wanted: Tensor) -> None:
        """By logistic regression, so that a head that knows nothing does not spoil the rest."""
        head, self.head = self.head, None
        states = self.outputs(texts)
        mean, spread = states.mean(0), states.std(0)
        weight, bias = (torch.zeros(size, requires_grad=True) for size in (len(mean), 1))
        optimiser = torch.optim.LBFGS([weight, bias], max_iter=100, line_search_fn="strong_wolfe")

        def find_loss() -> Tensor:
            optimiser.zero_grad()
            scores = (states - mean) / spread @ weight + bias
            loss = functional.binary_cross_entropy_with_logits(scores, wanted)
            (loss := loss + 0.1 * weight.square().sum()).backward()
            return loss

        optimiser.step(find_loss)
        scaled = weight / spread
        head.load_state_dict({"weight": scaled[None], "bias": bias - scaled @ mean})
        self.head = head

    def fit(self, losses: Iterable[Callable[[], Tensor]], steps: int, rate: float) -> None:
        fitted = [each for each in self.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(fitted, rate, weight_decay=0.01, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.05 * steps), 1.02 - step / steps)
        )
        recent = []
        for step, find_loss in enumerate(losses, 1):
            (loss := find_loss()).backward()
            recent.append(loss.detach())
            nn.utils.clip_grad_norm_(fitted, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if step % max(1, steps // 20) == 0:
                print(f"step {step} of {steps}: loss {torch.stack(recent).mean():.3f}", flush=True)
                recent.clear()

    @torch.no_grad()
    def resume(self, path: Path) -> None:
        """From an adapter that `save` wrote, for the same network and outputs."""
        stored = np.load(path)
        for name, layer in self.adapted.items():
            up, down, steps = (
                torch.tensor(stored[f"{name}.weight.{part}"]).float()
                for part in ("up", "down", "steps")
            )
            lengths = down.norm(dim=1)
            layer.down.copy_(down / lengths[:, None])
            layer.up.copy_(up * steps * lengths / layer.gain)
        self.head.load_state_dict(
            {part: torch.tensor(stored[f"head.{part}"]) for part in ("weight", "bias")}
        )

    def save(self, path: Path, **more: Any) -> None:
        arrays = dict(more)
        for name, layer in self.adapted.items():
            up, down = (each.detach().cpu().numpy() for each in (layer.up, layer.down))
            up_step = np.maximum(np.abs(up).max(axis=0), 1e-12) / 127
            down_step = np.abs(down).max(axis=1) / 127
            arrays[f"{name}.weight.up"] = np.rint(up / up_step).astype(np.int8)
            arrays[f"{name}.weight.down"] = np.rint(down / down_step[:, None]).astype(np.int8)
            arrays[f"{name}.weight.steps"] = (layer.gain * up_step * down_step).astype(np.float32)
        if self.head:
            arrays["head.weight"] = self.head.weight.detach().cpu().numpy()
            arrays["head.bias"] = self.head.bias.detach().cpu().numpy()
        np.savez_compressed(path, **arrays)


class Bert(Network):
    def __init__(self, folder: Path, rank: int, outputs: int = 0) -> None:
        super().__init__(folder)
        self.body = BertModel.from_pretrained(folder, add_pooling_layer=False).requires_grad_(False)
        root = "bert." * ("BertForSequenceClassification" in self.config["architectures"])
        self.adapted = {}
        for name, layer in list(self.body.named_modules()):
            if isinstance(layer, nn.Linear):
                self.adapted[root + name] = Adapted(layer.weight, layer.bias, rank, gain=1.0)
                self.body.set_submodule(name, self.adapted[root + name])
        self.head = nn.Linear(self.config["hidden_size"], outputs) if outputs else None
        self.to(DEVICE)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        return self.body(ids, mask, types).last_hidden_state


class T5(Network):
    """FLAN-T5's encoder, with an adapter on its top `layers`. The library's own is slower."""

    def __init__(self, folder: Path, rank: int, layers: int) -> None:
        super().__init__(folder)
        first = self.config["num_layers"] - layers
        self.adapted, self.frozen = {}, {}
        with safe_open(folder / "model.safetensors", "pt", DEVICE) as stored:
            for name in filter(re.compile(r"shared|encoder\.(block|final)").match, stored.keys()):
                weight = stored.get_tensor(name)
                is_matrix = ".block." in name and weight.ndim == 2
                if is_matrix and "_bias" not in name and int(name.split(".")[2]) >= first:
                    gain = 10 * weight.std().item()  # T5's matrices differ tenfold in scale
                    self.adapted[name.removesuffix(".weight")] = Adapted(weight, None, rank, gain)
                else:
                    self.frozen[name] = weight.to(FLOAT) if is_matrix else weight
        self.layers = nn.ModuleList(self.adapted.values())
        self.head = nn.Linear(self.config["d_model"], 1)
        self.to(DEVICE)

    def forward(self, ids: Tensor, types: Tensor, mask: Tensor) -> Tensor:
        steps = torch.arange(ids.shape[1], device=DEVICE)
        buckets = T5Attention._relative_position_bucket(steps - steps[:, None])
        by_distance = "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        hidden = ((mask - 1) * 1e4).to(FLOAT)[:, None, None]
        bias = (self.frozen[by_distance][buckets].permute(2, 0, 1) + hidden).contiguous()
        x = self.frozen["shared.weight"][ids]
        for layer in (f"encoder.block.{n}.layer" for n in range(self.config["num_layers"])):
            normal = self._normal(x, f"{layer}.0.layer_norm")
            x = x + self._attend(f"{layer}.0.SelfAttention", normal, bias)
            x = x + self._feed(x, f"{layer}.1")
        return self._normal(x, "encoder.final_layer_norm")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        if name in self.adapted:
            return self.adapted[name](x)
        return functional.linear(x, self.frozen[f"{name}.weight"])

    def _normal(self, x: Tensor, name: str) -> Tensor:
        return functional.rms_norm(x, x.shape[-1:], self.frozen[f"{name}.weight"], 1e-6).to(FLOAT)

    def _attend(self, name: str, x: Tensor, bias: Tensor) -> Tensor:
        parts = (self._linear(x, f"{name}.{part}") for part in "qkv")
        heads = (
            each.unflatten(-1, (self.config["num_heads"], -1)).transpose(1, 2) for each in parts
        )
        mixed = functional.scaled_dot_product_attention(*heads, attn_mask=bias, scale=1.0)
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{name}.o")

    def _feed(self, x: Tensor, layer: str) -> Tensor:
        normal, dense = self._normal(x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        gate = functional.gelu(self._linear(normal, f"{dense}.wi_0"), approximate="tanh")
        return self._linear(gate * self._linear(normal, f"{dense}.wi_1"), f"{dense}.wo")
