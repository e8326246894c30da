"""Whole conversations on virtual time."""

import asyncio
import itertools
import random
import sqlite3
from contextlib import closing

import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Section
from firmware_app.contracts.settings import Example
from firmware_app.contracts.state import Emotion
from firmware_app.modules.prompting import composer
from tests.rig import written


def test_a_spoken_turn_shows_each_state_and_captions_clause_by_clause(rig):
    rig.talker.script = ["Hello there my friend, it is good to see you."]
    rig.play(lambda: rig.say("Hello!"))
    assert rig.activities() == ["idle", "listening", "thinking", "speaking", "idle"]
    captions = [key for key, _ in itertools.groupby((f.heard, f.saying) for f in rig.frames)]
    assert captions == [
        ("", ""),
        ("Hello!", ""),
        ("Hello!", "Hello there my friend,"),
        ("Hello!", "Hello there my friend, it is good to see you."),
        ("", ""),
    ]
    assert rig.all("said", "interrupted") == [False]


def test_the_mouth_follows_the_loudspeaker_and_not_the_clock(rig):
    async def visit():
        rig.speaker_works = False
        await rig.say("Hello!", then_wait_s=4)
        rig.speaker_works, mended_at = True, rig.clock.now
        await asyncio.sleep(3)
        return mended_at

    mended_at = rig.play(visit)
    [started] = rig.all("speaking", "t")
    first_open = next(f.time_s for f in rig.frames if f.pose.shapes.get("jawOpen", 0) > 0.35)
    assert started == pytest.approx(mended_at, abs=0.11)
    assert first_open == pytest.approx(started, abs=0.21)


def test_a_sound_without_words_gets_no_reply(rig):
    rig.play(lambda: rig.say("[BLANK_AUDIO]"))
    assert rig.all("heard") == rig.all("said") == []
    assert rig.activities()[-1] == "idle"


def test_a_mumble_is_asked_about_twice_in_a_row_at_most(rig):
    async def visit():
        for text, confidence in [*[("mm blah", 0.1)] * 3, ("Hello", 0.9), ("blah", 0.1)]:
            await rig.say(text, confidence)

    rig.play(visit)
    asking = written(rig.settings, "ask_again")
    assert [text in asking for text in rig.all("said")] == [True, True, False, True]


def test_going_on_during_recognition_makes_one_turn(rig):
    async def visit():
        await rig.say("I am having", then_wait_s=0.2)
        await rig.say("a lovely time.")

    rig.play(visit)
    assert rig.all("heard") == ["I am having a lovely time."]


def test_listening_ends_even_if_the_microphone_dies(rig):
    async def visit():
        await asyncio.sleep(0.2)
        rig.begin_speech()
        await asyncio.sleep(20)

    rig.play(visit)
    assert rig.activities() == ["idle", "listening", "idle"]


def test_speaking_ends_even_if_the_loudspeaker_hangs_and_nothing_unplayed_is_remembered(rig):
    async def visit():
        rig.speaker_works = False
        await rig.type("I like kites.")
        rig.speaker_works = True
        await rig.type("Hello!")

    rig.play(visit)
    assert "deadline_exceeded" in rig.all("status", "reason")
    assert "kites" not in rig.last_prompt()


def test_a_model_that_crashes_costs_one_fixed_line(rig):
    rig.talker.script = [RuntimeError("broken")]
    first, second = rig.replies("I like kites.", "I like owls.")
    assert first.text in written(rig.settings, "unsure_remark")
    assert second.text == "How nice!"


def test_without_a_voice_the_reply_is_still_captioned(rig):
    rig.voice.broken = True
    rig.replies("Hello!")
    assert "How nice!" in {frame.saying for frame in rig.frames}
    assert "achieved_differently" in rig.all("status", "outcome")


def test_the_prompt_is_personality_then_history_with_its_notes(rig):
    rig.replies("I like kites.", "I'm feeling nervous.")
    first, *_, notes, asked, answered, last = rig.talker.prompts[-1]
    assert first.content.startswith("You are Usher")
    assert (asked.content, answered.content) == ("I like kites.", "How nice!")
    assert (notes.role, "You feel" in notes.content) == ("system", True)
    assert last.content.endswith("worried. Be gentle and reassuring.)\nI'm feeling nervous.")
    assert rig.talker.prompts[-1][:-1] in rig.talker.read


def test_a_feeling_reaches_the_face_and_the_voice_and_then_fades(rig):
    async def visit():
        await rig.type("Hello!")
        await rig.type("I'm feeling nervous.")
        during = rig.face_state.state.emotion
        await asyncio.sleep(6)
        return during, rig.face_state.state.emotion

    assert rig.play(visit) == (Emotion.CONCERNED, Emotion.NEUTRAL)
    spoken = zip(rig.voice.texts, rig.voice.paces, strict=True)
    usual, gentle = (pace for text, pace in spoken if text == "How nice!")  # the rest is rehearsal
    assert gentle < usual - 0.05


def test_a_visit_is_forgotten_when_it_times_out_even_in_a_noisy_hall(rig):
    async def visit():
        await rig.type("I like kites.")
        for _ in range(20):
            await rig.say("(coughs)", then_wait_s=2)
        forgotten = rig.talker.read[-1]
        await rig.type("Hello!")
        return forgotten

    assert "kites" not in str(rig.play(visit)) + rig.last_prompt()
    assert not any(b"kites" in file.read_bytes() for file in rig.folder.rglob("*.*"))
    with closing(sqlite3.connect(rig.folder / "usher.db")) as db:
        counts = dict(db.execute("SELECT name, value FROM counts"))
    assert counts == {"visits": 1, "turns": 1, "declined": 0}


def test_a_long_conversation_drops_its_oldest_turns_between_turns(rig):
    lines = [
        f"I like kite {'very ' * 30}much, says {chr(97 + n % 26) * (1 + n // 26)}."
        for n in range(50)
    ]
    rig.replies(*lines)
    talk = rig.settings.talk
    for prompt in rig.talker.prompts:
        assert rig.talker.count_tokens(prompt) + talk.max_reply_tokens <= talk.context_tokens
        assert prompt[:-1] in rig.talker.read  # so no turn is slow
    assert lines[0] not in rig.last_prompt()
    assert lines[-2] in rig.last_prompt()


def test_a_persona_that_cannot_fit_is_refused_at_the_start(rig):
    rig.change("persona", examples=[Example(visitor="a " * 99, reply="b " * 99)] * 8)
    with pytest.raises(UsherError, match=r"raise talk\.context_tokens"):
        rig.replies("Hello!")


def test_a_failing_section_costs_only_itself(caplog):
    listed = [
        Section("a", lambda _: "A"),
        Section("b", lambda _: 1 / 0),
        Section("c", lambda _: "C"),
    ]
    assert composer.render([*listed, Section("d", lambda _: None)], None) == {"a": "A", "c": "C"}
    assert "section b failed" in caplog.text


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_cues_and_faults_ends_at_rest_with_every_directive_answered(rig, seed):
    rng = random.Random(seed)

    async def visit():
        for _ in range(25):
            rig.voice.broken = rng.random() < 0.2
            rig.talker.script = [rng.choice(["Oh good!", "", "We have ten.", ValueError()])] * 3
            match rng.randrange(4):
                case 0:
                    rig.begin_speech()
                case 1:
                    assert (await rig.type(rng.choice(["Hi", "Where is it?", "\0"]))).text
                case _:
                    text = rng.choice(["Hello", "", "Is there a zoo?"])
                    await rig.say(text, rng.random(), then_wait_s=rng.choice([0, 0.3, 2, 9]))
        await asyncio.sleep(60)

    rig.play(visit)
    assert sorted(rig.all("directive", "id")) == sorted(rig.all("status", "id"))
    assert len(rig.all("speaking", "t")) == len(rig.all("said")) > 0
    assert (rig.frames[-1].activity, rig.frames[-1].saying) == ("idle", "")


def test_the_model_is_told_a_section_once_and_again_when_that_leaves_the_history(rig):
    rig.change("talk", history_tokens=20)
    rig.replies(*(f"I love kites, reason number {number}." for number in range(6)))
    for prompt in rig.talker.prompts:
        assert sum(message.content.count("== Motivational State ==") for message in prompt) == 1
    assert "number 0" not in rig.last_prompt()
    assert "number 4" in rig.last_prompt()
