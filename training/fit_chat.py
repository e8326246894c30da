"""Fits a chat model's adapter, which teaches it to reply briefly and in a persona's tone.

python -m training.fit_chat MODEL WORK_FOLDER, where MODEL is an entry in models/manifest.toml
"""

import argparse
import random
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import LlamaForCausalLM

from firmware_app.language import language
from training.networks import DEVICE, FLOAT, HAS_BFLOAT, Adapted, Network, folder_of

HERE = Path(__file__).parent
RANK = 8
TURNS_AT_ONCE = 9  # of one persona's, which share the cost of reading its prompt
WITH_NOTES = 0.12  # the share of turns before which the social mind has something to say
Turn = tuple[str, str]  # a role, and its words


class Chat(Network):
    """Only the upper layers are adapted, so that no gradient need go through the rest."""

    def __init__(self, folder: Path, share: float) -> None:
        super().__init__(folder)
        whole = LlamaForCausalLM.from_pretrained(folder, dtype=FLOAT).requires_grad_(False)
        self.body, self.vocabulary, self.head, self.adapted = whole.model, whole.lm_head, None, {}
        first = round((1 - share) * self.config["num_hidden_layers"])
        for name, layer in list(self.body.named_modules()):
            if isinstance(layer, nn.Linear) and int(name.split(".")[1]) >= first:
                gain = 10 * layer.weight.float().std().item()
                self.adapted[f"model.{name}"] = Adapted(layer.weight, None, RANK, gain)
                self.body.set_submodule(name, self.adapted[f"model.{name}"])
        self.to(DEVICE)

    def loss(self, turns: list[Turn]) -> Tensor:
        """Over the replies alone, with the mark that ends each."""
        ids, is_reply = [], []
        for role, text in turns:
            parts = f"<|im_start|>{role}\n", f"{text}<|im_end|>", "\n"
            for part, counts in zip(parts, (False, role == "assistant", False), strict=True):
                ids += (found := self.tokenizer.encode(part, add_special_tokens=False))
                is_reply += [counts] * len(found)
        padding = [0] * (-len(ids) % 32)  # a few shapes, since each has kernels of its own
        tokens = torch.tensor(ids + padding).to(DEVICE)
        wanted = torch.tensor(is_reply + padding).bool().to(DEVICE)[1:]
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT):
            states = self.body(tokens[None], use_cache=False).last_hidden_state[0, :-1]
            scores = self.vocabulary(states[wanted])
        return functional.cross_entropy(scores.float(), tokens[1:][wanted])


def conversations() -> Iterator[list[Turn]]:
    """Laid out as Usher's prompts are, in a new order each time."""
    for file in sorted(HERE.glob("dialogues/*.txt")):
        for block in file.read_text("utf-8").strip().split("\n\n"):
            lines = block.splitlines()
            persona = {
                key: value.strip() for key, _, value in (e.partition(":") for e in lines[:4])
            }
            exchanges = [line.split(" | ") for line in lines[4:]]
            for start in range(0, len(exchanges), TURNS_AT_ONCE):
                turns = [("system", _system(persona))]
                for visitor, reply in exchanges[start : start + TURNS_AT_ONCE]:
                    turns += [("system", _notes())] * (random.random() < WITH_NOTES)
                    turns += [("user", visitor), ("assistant", reply)]
                yield turns


def _system(persona: dict[str, str]) -> str:
    traits = random.sample(language.lines("prompt.traits"), 2)
    return " ".join(
        filter(
            None,
            [
                language.line("prompt.who", **persona),
                language.line("prompt.nature", traits=", ".join(traits)) * (random.random() < 0.4),
                language.line("prompt.tone", **persona),
                persona["backstory"],
                language.line("prompt.ground_rules", **persona),
            ],
        )
    )


def _notes() -> str:
    def one(key: str) -> str:
        return random.choice(language.lines(key))

    notes = [
        language.line("social.mood", feelings=[one("social.moods")]),
        language.line("social.aims", aims=one("social.goals")),
        language.line("social.main_theme", theme=one("social.themes")),
        language.line("social.outcomes.open", raised=one("social.raised")),
        language.line("prompt.in_view", count=random.randint(1, 3)),
    ]
    return "\n".join(random.sample(notes, random.randint(1, 3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", type=Path, help="a folder of OWNER/NAME, in place of the hub")
    parser.add_argument("--passes", type=int, default=1, help="over the examples")
    parser.add_argument("--share", type=float, default=0.5, help="of the layers that are adapted")
    given = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    manifest = tomllib.loads((HERE.parent / "models/manifest.toml").read_text("utf-8"))
    entry = manifest["models"][given.model]
    model = Chat(folder_of(entry["hub"], given.models), given.share)
    steps: list[list[Turn]] = []
    for _ in range(given.passes):
        steps += random.sample(each := list(conversations()), len(each))
    model.fit((partial(model.loss, turns) for turns in steps), len(steps), 1e-3)
    given.work.mkdir(exist_ok=True)
    model.save(given.work / entry["convert"]["adapter"])


if __name__ == "__main__":
    main()
