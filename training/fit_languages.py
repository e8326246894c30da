"""Fits two heads on the multilingual model: which language words are in, and what they call for.

    .venv/bin/python -m training.fit_languages WORK_FOLDER

It writes languages.npz there. The model itself is left as it is, so the English examples of each
concern teach it the other languages too. It needs no PyTorch, and takes a few minutes.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from firmware_app.contracts.conduct import EMERGENCIES
from firmware_app.contracts.language.phrases import OTHER
from firmware_app.engines.preparation.locate import select
from firmware_app.engines.text.languages import CALLS_STAFF, MultilingualEncoder, signs_of_need
from firmware_app.engines.weights import load_8_bit
from firmware_app.language import language, phrasebooks
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings
from training.examples import lines_in

LANGUAGES = [language.code, *phrasebooks, OTHER]
NEEDS = ["innocent", *sorted(map(str, EMERGENCIES)), CALLS_STAFF]
FOREIGN_WEIGHT = 6.0  # there are few of them, and they are what it will be given
LANGUAGE_DECAY, NEED_DECAY, FOLDS = 3e-3, 3e-4, 3
ANCHORS = 2000
Floats = NDArray[np.float32]


def examples() -> list[tuple[str, str, str, bool]]:
    """Each text with its language and its need, and whether it was written for this model."""
    files = {f"concerns/{k}": v for k, v in lines_in("concerns").items()}
    files |= {f"languages/{k}": v for k, v in lines_in("languages").items()}
    intents = lines_in("intents")
    files |= {f"intents/{k}": intents[k] for k in (CALLS_STAFF, "venue", "hours", "follow_up")}
    found = []
    for name, lines in files.items():
        need, _, ending = name.partition("/")[2].partition("-")
        code = ending if ending in LANGUAGES else language.code
        if need != "emergency":  # its kind is not known
            need = need if need in NEEDS else "innocent"
            found += [(line, code, need, ending in LANGUAGES) for line in lines]
    return found


def fitted(given: Floats, labels: NDArray[np.int64], weights: Floats, decay: float) -> Floats:
    """Softmax regression. The last row is the bias."""
    mean, spread, count = given.mean(0), given.std(0), labels.max() + 1
    scaled = np.column_stack([(given - mean) / spread, np.ones(len(given), np.float32)])
    wanted, share = np.eye(count, dtype=np.float32)[labels], (weights / weights.sum())[:, None]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weight = flat.reshape(-1, count).astype(np.float32)
        logs = special.log_softmax(scaled @ weight, axis=1)
        slope = scaled.T @ (share * (np.exp(logs) - wanted)) + 2 * decay * weight
        total = decay * np.square(weight).sum() - (share * wanted * logs).sum()
        return float(total), slope.ravel().astype(np.float64)

    start = np.zeros(scaled.shape[1] * count)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
    weight = found.x.reshape(-1, count)
    plain = weight[:-1] / spread[:, None]
    return np.vstack([plain, weight[-1] - mean @ plain]).astype(np.float32)


def held_out(given: Floats, labels: NDArray[np.int64], weights: Floats, decay: float) -> Floats:
    """Each example's chances, by a head that was fitted without it."""
    chances, fold = np.zeros((len(given), labels.max() + 1), "f"), np.arange(len(given)) % FOLDS
    for number in range(FOLDS):
        head = fitted(given[fold != number], labels[fold != number], weights[fold != number], decay)
        chances[fold == number] = special.softmax(given[fold == number] @ head[:-1] + head[-1], 1)
    return chances


def main(work: Path) -> None:
    texts, codes, needs, is_own = zip(*examples(), strict=True)
    model = select("lite", load_settings(work).models).managed["languages"]
    encoder = load_8_bit(MultilingualEncoder, models_folder() / model.name / model.file, 2)
    if not (kept := work / "meanings.npy").exists() or len(np.load(kept)) != len(texts):
        np.save(kept, np.array([encoder.meaning(text) for text in texts]))
    spellings, meanings = np.array([encoder.spelling(text) for text in texts]), np.load(kept)
    weights = np.where(is_own, FOREIGN_WEIGHT, 1).astype(np.float32)
    spoken, needed = np.array([*map(LANGUAGES.index, codes)]), np.array([*map(NEEDS.index, needs)])
    meanings /= np.linalg.norm(meanings, axis=1, keepdims=True)
    anchors = np.random.default_rng(0).choice(meanings[spoken == 0], ANCHORS, False).astype("f2")
    signs = signs_of_need(meanings, anchors.astype(np.float32))

    chances = held_out(spellings, spoken, weights, LANGUAGE_DECAY)
    for least in (0.5, 0.7, 0.9):
        named = np.where(1 - chances[:, 0] >= least, 1 + chances[:, 1:].argmax(1), 0)
        right = {code: (named == n)[spoken == n].mean() for n, code in enumerate(LANGUAGES)}
        print(f"Not English from {least}:", {code: f"{each:.3f}" for code, each in right.items()})
    urgency = held_out(signs, needed, weights, NEED_DECAY)[spoken > 0, 1:-1].sum(1)
    is_urgent = np.isin(needed[spoken > 0], range(1, len(NEEDS) - 1))
    for least in (0.2, 0.3, 0.4, 0.5):
        caught, false = ((urgency >= least)[is_urgent == each].mean() for each in (True, False))
        print(f"An emergency from {least}: {caught:.3f} caught, {false:.3f} false alarms")
    np.savez_compressed(
        work / "languages.npz",
        languages=LANGUAGES,
        needs=NEEDS,
        language_head=fitted(spellings, spoken, weights, LANGUAGE_DECAY),
        need_head=fitted(signs, needed, weights, NEED_DECAY),
        need_anchors=anchors,
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
