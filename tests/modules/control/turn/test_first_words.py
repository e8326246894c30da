"""The language model reads a visitor's first words while they say the rest."""

import pytest

from firmware_app.modules.capture.recognition import SO_FAR_UNTIL_S


@pytest.fixture(autouse=True)
def quick_to_hear(rig):
    rig.recognising.takes_s = rig.thinking.takes_s = 0.05


def first_words(rig):
    return [read[-1].content for read in rig.talker.read if read[-1].role == "user"]


def test_they_are_read_less_the_last_and_begin_the_prompt(rig, hall):
    async def visit():
        await hall.say("I like flying kites.", 2.0)
        assert not rig.talker.prompts
        return rig.talker.read[-1]

    *ahead, begun = hall.play(visit)
    *before, words = rig.talker.prompts[0]
    assert (ahead, begun.content, words.content) == (
        before,
        "I like flying",
        "I like flying kites.",
    )


def test_a_breath_does_not_make_the_model_forget_them(rig, hall):
    rig.sentences.unfinished.add("I really like")

    async def visit():
        await hall.say("I really like", 1.5, then_wait_s=0.4)
        before = len(rig.talker.read)
        await hall.say("flying kites.", 1.0)
        return [read[-1].content for read in rig.talker.read[before:]]

    read = hall.play(visit)
    assert (read[0], read[-1]) == ("I really", "I really like flying")


@pytest.mark.parametrize(
    ("said", "secret"), [("My code is 4821 you know.", "4821"), ("This is shit you know.", "shit")]
)
def test_what_is_never_shown_is_not_read_either(rig, hall, said, secret):
    hall.play(lambda: hall.say(said, 2.0))
    assert first_words(rig)
    assert secret not in " ".join(first_words(rig))


def test_words_that_get_no_reply_are_forgotten(rig, hall):
    async def visit():
        await hall.say("I like flying kites.", 2.0)
        hall.ear.toggle_mute()

    hall.play(visit, then_wait_s=1)
    assert first_words(rig)
    assert not rig.all("said")
    assert rig.talker.read[-1][-1].role != "user"


def test_long_speech_leaves_the_recogniser_free_for_its_end(rig, hall):
    hall.play(lambda: hall.say("I like flying kites.", 10.0))
    *so_far, whole = rig.recogniser.lengths_s
    assert max(so_far) <= SO_FAR_UNTIL_S < whole


def test_a_slow_board_hears_them_for_at_most_a_third_of_the_time(rig, hall):
    rig.recognising.takes_s = 0.5
    hall.play(lambda: hall.say("I like flying kites.", 5.0))
    assert 1 <= len(rig.recogniser.lengths_s) - 1 <= 5.0 / 3 / 0.5
