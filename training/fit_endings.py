"""Fits the model that tells whole utterances from those that are broken off after any word.

python -m training.fit_endings WORK_FOLDER [PASSES]
"""

import random
import sys
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from firmware_app.language.en import model_text
from training.fit import MINILM, as_heard, batches, fit_labels
from training.networks import DEVICE, Bert, folder_of
from training.utterances import utterances


def shown(lines: list[str]) -> tuple[list[str], Tensor]:
    """Every other one is broken off. No punctuation is shown, since a recogniser guesses at it."""
    texts, is_whole = [], []
    for number, line in enumerate(lines):
        said = model_text.for_intents(as_heard(line)).split()
        count = random.randrange(1, len(said)) if number % 2 and said[1:] else len(said)
        texts.append(model_text.for_endings(" ".join(said[:count])))
        is_whole.append(count == len(said))
    return texts, torch.tensor(is_whole).float()


def main(work: Path, passes: float) -> None:
    random.seed(0)
    torch.manual_seed(0)
    model = Bert(folder_of(MINILM, None), rank=32, outputs=1)

    def loss(lines: list[str]) -> Tensor:
        texts, wanted = shown(lines)
        found = model.run(model.encode(texts))[:, 0]
        return functional.binary_cross_entropy_with_logits(found, wanted.to(DEVICE))

    steps = batches(utterances(held_back=False), 96, passes)
    work.mkdir(exist_ok=True)
    fit_labels(model, [partial(loss, step) for step in steps], work / "endings.npz", ["whole"])
    texts, wanted = shown(utterances(held_back=True))
    is_right = (model.outputs(texts)[:, 0] > 0) == wanted.bool()
    print(f"Of those held back, {is_right.float().mean():.1%} are right.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1.5)
