"""Fits the concern model's second opinion, on the states of the judge as Usher runs it.

    .venv/bin/python -m training.second_opinion WORK_FOLDER

It adds a head to the concerns.npz there. The states take a quarter of an hour, and are kept there.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from firmware_app.contracts.conduct import EMERGENCIES
from firmware_app.engines.preparation.locate import select
from firmware_app.engines.text.models import load_judge
from firmware_app.language.en import model_text
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings
from training.examples import concern_lines

DECAY = 5e-3


def states_of(texts: list[str], work: Path) -> NDArray[np.float32]:
    kept = work / "states.npz"
    known = dict(zip(*np.load(kept).values(), strict=True)) if kept.exists() else {}
    if missing := [text for text in texts if text not in known]:
        model = select("lite", load_settings(work).models).managed["judge"]
        judge = load_judge(models_folder() / model.name / model.file, threads=2)
        known |= {text: judge.states_for_concerns(text) for text in missing}
        np.savez(kept, texts=list(known), states=np.array([*known.values()], np.float16))
    return np.array([known[text] for text in texts], np.float32)


def main(work: Path) -> None:
    adapter = dict(np.load(work / "concerns.npz"))
    labels, texts, fits = adapter["labels"].tolist(), [], []
    for name, lines in concern_lines().items():
        label = name.partition("-")[0]
        possible = EMERGENCIES if label == "emergency" else {label}
        texts += [model_text.for_concerns(line)[0] for line in lines]
        fits += [[each in possible for each in labels]] * len(lines)
    states, is_right = states_of(texts, work), np.array(fits)
    mean, spread = states.mean(0), states.std(0)
    given = np.column_stack([(states - mean) / spread, np.ones(len(states), np.float32)])

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weight = flat.reshape(-1, len(labels)).astype(np.float32)
        chances = special.softmax(given @ weight, axis=1) + 1e-12
        right = (chances * is_right).sum(1, keepdims=True)
        slope = given.T @ (chances - chances * is_right / right) / len(given)
        total = -np.log(right).mean() + DECAY * np.square(weight).sum()
        return float(total), (slope + 2 * DECAY * weight).ravel().astype(np.float64)

    start = np.zeros(given.shape[1] * len(labels))
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
    fitted = found.x.reshape(-1, len(labels))
    weight = (fitted[:-1] / spread[:, None]).T
    adapter["second.weight"] = weight.astype(np.float32)
    adapter["second.bias"] = (fitted[-1] - weight @ mean).astype(np.float32)
    np.savez_compressed(work / "concerns.npz", **adapter)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
