import numpy as np
import pytest
import soundfile

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Voiceprint
from scripts.bench import voiceprints
from tests.rig import Meter


class ByLevel(Meter):
    """A recording is a steady level, which says who is speaking."""

    def __init__(self, _):
        super().__init__()

    def measure(self, samples):
        who = round(100 * float(samples.max()))
        return Voiceprint(np.eye(16, dtype=np.float32)[[who]], len(samples) / 16_000)


@pytest.fixture
def measure(tmp_path, monkeypatch):
    monkeypatch.setattr(voiceprints, "SpeakerEncoder", ByLevel)

    def measure(speaker, strangers):
        for folder, people in (("voices/one", speaker), ("strangers", strangers)):
            (tmp_path / folder).mkdir(parents=True)
            for number, who in enumerate(people):
                path = tmp_path / folder / f"{number}.wav"
                soundfile.write(path, np.full(80_000, who / 100), 16_000)
        return list(voiceprints.measure_voiceprints(tmp_path, tmp_path, [], path))

    return measure


def test_a_double_among_those_scored_counts_against_it_and_moves_no_threshold(measure):
    clean, thresholds = measure([1, 1], [2, 1, 3, 4])
    assert (clean["recall_percent"], clean["strangers_accepted_percent"]) == (100, 50)
    assert (clean["always_strangers_named"], thresholds["chosen"]["by_name"]) == (1, 0)


def test_those_who_choose_the_thresholds_are_not_scored(measure):
    clean, thresholds = measure([1, 2], [1, 3, 1, 4])
    assert (clean["recall_percent"], clean["strangers_accepted_percent"]) == (0, 0)
    assert thresholds["chosen"]["by_name"] == 1


def test_too_few_speakers_is_explained(measure):
    with pytest.raises(UsherError, match="at least 4 others in strangers/"):
        measure([1, 1], [2])
