import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import soxr

from firmware_app.admin.demo import Visitors
from firmware_app.bench.hearing import POCKETSPHINX, Listener, word_errors
from firmware_app.contracts.engines import Transcript
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.speech import VOICE_LOUDNESS, loudness
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.espeak import EspeakVoices
from firmware_app.engines.llama import TURN_OPENING_TOKENS, LlamaTalker
from firmware_app.engines.moonshine import DECODER, MoonshineRecogniser, _decoder_parts
from firmware_app.engines.piper import STRETCH, PiperSpeaker, VoiceSession
from firmware_app.engines.text.models import EndingReader
from firmware_app.engines.whisper import WhisperRecogniser
from firmware_app.language import phrasebooks
from firmware_app.language.en.hearing import spoken_words
from firmware_app.modules.capture.languages import in_its_language
from scripts.bench.samples import utterances

SYSTEM = Message("system", "You are a friendly host. Answer in one short sentence.")
ASK = Message("user", "What was my last topic?")


def never():
    return False


def exchange(topic):
    return [
        Message("user", f"I have been thinking a great deal about {topic} lately, you know."),
        Message("assistant", f"How interesting! I would like to hear all about {topic} from you."),
    ]


@pytest.fixture(scope="module")
def listener(paths, settings):
    return Listener(paths, settings)


@pytest.fixture(scope="module")
def talker(paths, settings):
    return LlamaTalker(paths.talk, settings.talk, 2, False)


def test_real_speech_is_understood(listener):
    assert word_errors(listener, POCKETSPHINX)["word_error_percent"] <= 12


def test_whole_words_are_told_from_their_beginnings(paths):
    """On lines that it was not fitted to. Some beginnings would be whole questions too."""
    model, lines = EndingReader(paths.end, 1), [line.split() for line in utterances()]
    whole = np.mean([model.log_odds(" ".join(said)) > 0 for said in lines])
    broken = np.mean([model.log_odds(" ".join(said[: len(said) // 2])) < 0 for said in lines])
    assert whole > 0.9
    assert broken > 0.8


def test_silence_noise_and_music_are_no_words(listener):
    times = np.arange(48_000) / 16_000
    notes = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 4])[(times * 2).astype(int)] / 12)
    music = sum(np.sin(2 * np.pi * notes * overtone * times) / overtone for overtone in (1, 2, 3))
    noise = np.random.default_rng(0).normal(0, 1, len(times))
    for sound in (0 * times, 0.1 * noise, 0.2 * music, 0.5 * noise * np.exp(-times * 12)):
        assert listener.hear(sound.astype(np.float32)) == ""


def test_phonemes_tile_the_sound_and_pace_shortens_it(paths):
    voice = PiperSpeaker(paths.voice, 2)
    slow, fast = (voice.speak("Good morning. Please come this way.", pace) for pace in (0.7, 1.4))
    assert slow.phonemes[-1].end_s == pytest.approx(slow.duration_s, abs=0.001)
    assert loudness(slow.samples, slow.rate) == pytest.approx(VOICE_LOUDNESS, rel=0.25)
    assert fast.duration_s < 0.8 * slow.duration_s


def test_another_language_is_spoken_with_timed_phonemes_and_is_named_when_heard(listener):
    line = " ".join(map(phrasebooks["es"].line, ("in_english", "offer")))
    speech = EspeakVoices().speak(line, "es", 1.0)
    assert speech.phonemes[-1].end_s == pytest.approx(speech.duration_s, abs=0.001)
    assert all(a.start_s <= a.end_s == b.start_s for a, b in itertools.pairwise(speech.phonemes))
    assert len(speech.word_starts_s) == pytest.approx(len(line.split()), abs=3)
    assert loudness(speech.samples, speech.rate) == pytest.approx(VOICE_LOUDNESS, rel=0.25)
    sound = soxr.resample(speech.samples, speech.rate, 16_000)
    heard = in_its_language(listener.hearers.others, sound, Transcript("Low", 0.5), "", never)
    assert heard.language == "es" and "inglés" in heard.text


def test_a_clause_can_be_played_before_it_is_whole(paths):
    voice = PiperSpeaker(paths.voice, 2)
    first, *_, whole = voice.stream("Go up the stairs and then turn left at the top.", 1.0)
    assert 0 < len(first.samples) < len(whole.samples) / 3
    assert first.duration_s == pytest.approx(whole.duration_s, abs=0.001)
    assert (first.phonemes, whole.to_come_s) == (whole.phonemes, 0)
    assert np.array_equal(first.samples, whole.samples[: len(first.samples)])


def test_expected_words_are_heard_where_they_were_said_and_nowhere_else(paths):
    recogniser = MoonshineRecogniser(paths.hear, 2)
    other, mumbled = sorted(POCKETSPHINX.glob("librivox/*.wav"))[:2]

    def heard(path, *names):
        return recogniser.transcribe(read_sound(path, 16_000), names, never).text

    assert "ill disposed" in heard(mumbled, "ill disposed")
    assert "ill disposed" not in heard(mumbled)
    assert heard(other, "ill disposed") == heard(other)


def test_one_word_is_heard_after_a_silence(paths):
    recogniser, visitors = MoonshineRecogniser(paths.hear, 2), Visitors(paths.voice)
    for word in ("Yes.", "No.", "Okay.", "Hello.", "Stop.", "Sure."):
        said = np.pad(visitors.say(word, 16_000), (12_000, 1_000))
        assert spoken_words(recogniser.transcribe(said, (), never).text), word
    assert not spoken_words(recogniser.transcribe(np.zeros(9_000, np.float32), (), never).text)


def recall(talker, history):
    """What the model says the last topic was, and how many tokens it read to say so."""
    before = talker.tokens_read
    pieces = talker.reply([*history, ASK], "You were just telling me about", 0.0, never)
    return "".join(itertools.islice(pieces, 6)), talker.tokens_read - before


def test_only_the_question_is_left_to_read_even_when_an_old_turn_is_dropped(talker):
    kites, volcanoes = exchange("kites"), exchange("volcanoes")
    talker.read_ahead([SYSTEM, *kites, *volcanoes], never)
    said, tokens_read = recall(talker, [SYSTEM, *volcanoes])
    assert "volcano" in said
    assert tokens_read <= 20


def test_a_visitors_first_words_are_not_read_twice_and_wrong_ones_leave_no_trace(talker):
    history, found = [SYSTEM, *exchange("kites")], {}
    for begun in ("", "What was my last", "Pass the bananas"):
        talker.keep_only([SYSTEM])
        talker.read_ahead([*history, Message("user", begun)], never)
        found[begun] = recall(talker, history)
    assert all("kite" in said for said, _ in found.values())
    assert found["What was my last"][1] == found[""][1] - 4 == found["Pass the bananas"][1] - 4


def test_each_reply_has_its_own_temperature(talker):
    def stories(temperature):
        asked = [SYSTEM, Message("user", "Tell me a story.")]
        replies = (talker.reply(asked, "Once there was", temperature, never) for _ in range(4))
        return {"".join(itertools.islice(pieces, 12)) for pieces in replies}

    assert len(stories(1.5)) > 1 == len(stories(0.0))


def test_a_cancelled_reply_leaves_the_model_usable(talker):
    history = [SYSTEM, *exchange("bees")]
    assert list(talker.reply([*history, ASK], "", 0.0, lambda: True)) == []
    assert "bee" in recall(talker, history)[0]


def test_a_read_that_is_cancelled_inside_a_batch_keeps_none_of_it(talker):
    history, asked = [SYSTEM, *exchange("moths")], itertools.count()
    talker.keep_only([])
    before = talker.tokens_read
    talker.read_ahead(history, lambda: next(asked) > 20)
    assert talker.tokens_read == before
    assert "moth" in recall(talker, history)[0]


def test_the_recogniser_holds_its_decoder_only_once(paths):
    published = paths.hear.with_name(DECODER)
    assert sum(map(len, _decoder_parts(published))) < 1.05 * published.stat().st_size


def test_damaged_files_are_named(paths, tmp_path, capfd):
    (tmp_path / "short.bin").write_bytes(b"lmgg" + bytes(16))
    with pytest.raises(UsherError, match=r"ears\.onnx"):
        MoonshineRecogniser(tmp_path / "ears.onnx", 1)
    with pytest.raises(UsherError, match=r"short\.bin"):
        WhisperRecogniser(tmp_path / "short.bin", 1)
    (tmp_path / "voice.onnx").write_bytes(b"\x08\x07 nonsense")
    (tmp_path / "voice.onnx.json").write_bytes(Path(f"{paths.voice}.json").read_bytes())
    with pytest.raises(UsherError, match=r"voice\.onnx"):
        PiperSpeaker(tmp_path / "voice.onnx", 1)
    assert capfd.readouterr().err == ""


def test_what_the_model_is_not_told_to_keep_must_be_read_again(talker):
    def reads_after_keeping(kept):
        talker.keep_only(kept)
        before = talker.tokens_read
        talker.read_ahead(whole, never)
        return talker.tokens_read - before

    whole = [SYSTEM, *exchange("owls")]
    everything = reads_after_keeping([])
    assert reads_after_keeping(whole) == 0
    assert talker.count_text(whole[1].content) < reads_after_keeping([SYSTEM]) < everything
    assert reads_after_keeping([]) == everything


def test_a_voice_run_in_stretches_sounds_as_it_does_whole(paths):
    phonemes = np.random.default_rng(0).integers(14, 60, (1, 150))
    without_noise = np.array([0, 1, 0], np.float32)
    inputs = {"input": phonemes, "input_lengths": np.array([150]), "scales": without_noise}
    whole = onnxruntime.InferenceSession(paths.voice).run(None, inputs)[0].ravel()
    session = VoiceSession(paths.voice, threads=2)
    _, lengths = session.run(None, inputs)
    sound = np.concatenate([stretch for stretch, _ in session.sound()])
    assert lengths.sum() > 2 * STRETCH
    assert np.allclose(sound, whole, atol=1e-4)


def test_the_persona_is_read_once_and_nothing_after_it_reaches_the_disk(paths, settings, tmp_path):
    def started():
        return LlamaTalker(paths.talk, settings.talk, 2, False, tmp_path)

    def reads(talker, messages):
        talker.keep_only([])
        before = talker.tokens_read
        talker.read_ahead(messages, never)
        return talker.tokens_read - before

    persona = [replace(each, is_fixed=True) for each in (SYSTEM, *exchange("volcanoes"))]
    at_first = reads(started(), [*persona, *exchange("kites")])
    [file] = tmp_path.iterdir()
    kept, talker = file.read_bytes(), started()
    assert reads(talker, persona) <= TURN_OPENING_TOKENS < at_first / 10
    assert "volcano" in recall(talker, persona)[0]

    file.write_bytes(kept[: len(kept) // 2])
    assert reads(talker, persona) > 5 * TURN_OPENING_TOKENS
    assert file.read_bytes() == kept  # although no visitor has spoken this time
