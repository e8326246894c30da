import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.bench.hearing import POCKETSPHINX, errors_in, read_clips
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.parakeet import ParakeetRecogniser, TokenChances
from firmware_app.engines.preparation.manifest import Condition, examine, read_profile
from firmware_app.engines.weights import load_8_bit
from firmware_app.runtime.folders import models_folder

LETTERS = SimpleNamespace(
    encode=lambda text: SimpleNamespace(ids=["ab".index(letter) for letter in text]),
    decode=lambda ids: "".join("ab"[n] for n in ids),
)


def written(path):
    return "".join("ab"[token] for token, _ in itertools.groupby(path) if token != 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_text_fits_by_the_sum_of_every_way_to_write_it(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(3), 5)
    sums = {}
    for path in itertools.product(range(3), repeat=5):
        sums[written(path)] = sums.get(written(path), 0) + chances[range(5), path].prod()
    heard = TokenChances(np.log(chances), LETTERS)
    assert heard.text == written(chances.argmax(axis=1))
    assert heard.fits(list(sums)) == pytest.approx([math.log(each) for each in sums.values()])
    assert heard.fits(["aaaa"])[0] < -1e6  # it needs a blank between its letters


def test_the_real_model_hears_real_speech_and_can_be_stopped():
    model = read_profile("standard").roles["rehear"]
    if examine(models_folder(), model) is not Condition.READY:
        pytest.skip("It needs `usher models` with the standard profile.")
    recogniser = load_8_bit(ParakeetRecogniser, models_folder() / model.name / model.file, 1)
    clip = next(each for each in read_clips(POCKETSPHINX) if "he was not an ill" in each.text)
    samples = read_sound(clip.path, 16_000)
    heard = recogniser.hear(samples, lambda: False)
    assert errors_in(heard.text, clip.text)[0] <= 1
    right, wrong = heard.fits([clip.text.strip(), clip.text.strip().replace("not", "now")])
    assert right > wrong
    assert recogniser.hear(samples, lambda: True) is None
    assert recogniser.hear(samples[:1], lambda: False).text == ""
