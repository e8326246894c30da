"""What counts as a turn, and when it is over."""

import asyncio

import pytest

from tests.rig import written


@pytest.mark.parametrize("written", ["[BLANK_AUDIO]", " you", "(upbeat music)", "*coughs*"])
def test_silence_music_and_a_cough_get_no_reply(rig, hall, written):
    hall.play(lambda: hall.say(written))
    assert rig.recogniser.lengths_s
    assert rig.all("heard") == rig.all("said") == []
    assert rig.activities() == ["idle", "listening", "idle"]
    assert "failed" not in rig.all("status", "reason")


def test_a_pause_in_the_middle_of_a_sentence_makes_one_turn(rig, hall):
    rig.sentences.unfinished.add("Where is the")

    async def visit():
        await hall.say("Where is the", then_wait_s=0.7)
        await hall.say("lift?", 0.4)

    hall.play(visit)
    assert rig.all("heard") == ["Where is the lift?"]
    assert rig.all("said", "interrupted") == [False]


@pytest.mark.parametrize(
    ("words", "silence"),
    [("I am having a lovely time.", "min_silence_ms"), ("Where is the", "end_silence_ms")],
)
def test_it_waits_briefly_after_whole_words_and_long_after_broken_ones(rig, hall, words, silence):
    rig.sentences.unfinished.add("Where is the")
    rig.recognising.takes_s = 0.02
    stopped_at = hall.play(lambda: hall.say(words))
    silence_s = getattr(rig.settings.hearing, silence) / 1000
    assert rig.all("heard", "t") == [pytest.approx(stopped_at + silence_s, abs=0.04)]


def test_going_on_just_as_the_reply_begins_makes_one_sentence(rig, hall):
    async def visit():
        await hall.say("I am having a lovely time")
        await hall.until("heard")
        await hall.say("with my kite.")

    hall.play(visit)
    assert rig.all("heard")[-1] == "I am having a lovely time with my kite."
    assert rig.all("said", "interrupted") == [False]


@pytest.mark.parametrize("answer", ["Yes.", "No."])
@pytest.mark.parametrize("after_s", [0, 0.2, 2])
def test_yes_or_no_after_its_question_is_answered(rig, hall, answer, after_s):
    async def visit():
        await hall.into_story(0, "Are you having fun?")
        await hall.until("said")
        await asyncio.sleep(after_s)
        await hall.say(answer, 0.3)

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", answer]
    assert rig.all("said")[0] == "Are you having fun?"
    assert rig.all("said", "interrupted") == [False, False]


def test_a_prompt_no_is_not_taken_for_the_echo_of_a_longer_word(rig, hall):
    async def visit():
        await hall.into_story(0, "Do you know any jokes?")
        await hall.until("said")
        await hall.say("No.", 0.3)

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", "No."]


def test_after_a_mumble_it_asks_again_twice_and_then_rests(rig, hall):
    async def visit():
        for _ in range(4):
            await hall.say("mm blah", confidence=0.1, then_wait_s=8)

    hall.play(visit)
    first, second = rig.all("said")
    assert first != second
    assert {first, second} <= set(written(rig.settings, "ask_again"))
    assert rig.activities()[-4:] == ["listening", "idle"] * 2


@pytest.mark.parametrize("breath_s", [0, 0.2])
def test_speech_that_never_stops_is_cut_and_answered_once(rig, hall, breath_s):
    async def visit():
        for _ in range(40):
            await hall.say("(music)" if rig.recogniser.said else "I like kites.", 2, breath_s)

    hall.play(visit)
    assert rig.all("heard") == ["I like kites."]
    assert max(rig.recogniser.lengths_s) == pytest.approx(
        rig.settings.hearing.max_speech_s, abs=0.5
    )


def test_speech_is_cut_even_if_recognition_is_slower_than_its_pauses(rig, hall):
    rig.recognising.takes_s = 1.5

    async def visit():
        for _ in range(20):
            await hall.say("I like kites.", 3, then_wait_s=1.2)

    hall.play(visit, then_wait_s=30)
    longest_s = rig.settings.hearing.max_speech_s
    assert rig.all("heard", "t")[0] < 2 * longest_s
    assert max(rig.recogniser.lengths_s) < 2 * longest_s


def test_a_sentence_does_not_grow_for_ever_while_no_reply_gets_a_word_in(rig, hall):
    rig.thinking.takes_s = 3

    async def visit():
        for _ in range(20):
            await hall.say("I like kites.", 3, then_wait_s=1.5)

    hall.play(visit)
    assert 6 < max(rig.recogniser.lengths_s) < 2 * rig.settings.hearing.max_speech_s
