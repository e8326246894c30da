import random

import numpy as np
import pytest

from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.language.en.hearing import spoken_words
from tests.microphone import Microphone


@pytest.mark.parametrize("rate", [8_000, 16_000, 44_100, 48_000])
def test_an_utterance_arrives_whole_at_any_rate(settings, rate):
    microphone = Microphone(settings, rate)
    for seconds, level in [(2, 0), (1, 0.3), (0.3, 0), (1, 0.3), (2, 0)]:
        microphone.sound(seconds, level)
    assert microphone.kinds() == [SpeechBegan, SpeechPaused] * 2
    assert [cue.at for cue in microphone.cues] == pytest.approx([2, 3, 3.3, 4.3], abs=0.07)
    samples = np.concatenate([cue.samples for cue in microphone.cues[1::2]])
    assert np.sum(np.abs(samples) > 0.01) / 16_000 == pytest.approx(2, abs=0.1)


def test_silence_and_a_click_are_nothing(settings):
    microphone = Microphone(settings, 16_000)
    microphone.sound(32, 0)
    microphone.sound(0.02, 0.9)
    microphone.sound(30, 0)
    assert microphone.cues == []


def test_endless_speech_is_cut_once_and_heard_again_after_a_pause(settings):
    microphone = Microphone(settings)
    microphone.sound(600, 0.3)
    assert microphone.lengths_s() == [pytest.approx(settings.hearing.max_speech_s, abs=0.05)]
    assert microphone.cues[-1].final
    for seconds, level in [(1, 0), (1, 0.3), (1, 0)]:
        microphone.sound(seconds, level)
    assert len(microphone.lengths_s()) == 2


def test_it_is_deaf_while_switched_off_and_to_the_echo_after(settings):
    microphone = Microphone(settings)
    microphone.ear.switch(on=False)
    microphone.sound(3, 0.3)
    microphone.ear.switch(on=True)
    microphone.sound(0.28, 0.3)
    microphone.sound(2, 0)
    assert microphone.cues == []
    microphone.sound(0.2, 0.3)
    assert microphone.kinds() == [SpeechBegan]


@pytest.mark.parametrize("seed", range(10))
def test_beginnings_and_bounded_ends_alternate(settings, seed):
    rng, microphone = random.Random(seed), Microphone(settings)
    for _ in range(40):
        microphone.sound(rng.choice([0.04, 0.3, 0.7, 3, 20]), rng.choice([0, 0.3]))
    microphone.sound(1, 0)
    kinds = microphone.kinds()
    assert kinds == [SpeechBegan, SpeechPaused] * (len(kinds) // 2)
    assert 0 < max(microphone.lengths_s()) < settings.hearing.max_speech_s + 0.05


@pytest.mark.parametrize(
    ("transcript", "words"),
    [
        ("[BLANK_AUDIO]", ""),
        (" you", ""),
        ("(upbeat music)", ""),
        ("*coughs* ...", ""),
        ("♪ la la la ♪", ""),
        ("Thanks for watching!", ""),
        ("Hmm.", ""),
        ("[ Silence ] Where is the exit?", "Where is the exit?"),
        ("No.", "No."),
        ("Is it open to-morrow?", "Is it open tomorrow?"),
        ("Is it far? Is it far? Is it far?", "Is it far?"),
        ("Hello, hello, hello, hello, hello, hello,", "Hello Hello"),
        ("Is it room 5 5 5?", "Is it room 5 5 5?"),
        ("Thank you.", "Thank you."),
    ],
)
def test_sounds_are_not_words(transcript, words):
    assert spoken_words(transcript) == words
