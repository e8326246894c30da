"""Faces help the voice check, for companions who sound alike."""

import asyncio

import pytest

from firmware_app.language import language
from firmware_app.modules.user_state import voices

LONG = "I like a good thick soup with fresh bread and then a slice of lemon cake to follow it."
BEES = "I keep bees in my garden."
OWN, OTHER = -20, 20
ALIKE = voices.MATCH_FROM - 0.01  # no match, but near enough to go on as the subject


async def says(hall, who, bearing, *lines):
    """Gives the subject after the last reply."""
    rig = hall.rig
    for line in lines:
        level = (200 + len(rig.recogniser.said)) / 1000
        rig.meter.note(level, who, 0.3 * len(line.split()))
        await hall.voice(bearing, line)
        await hall.until("said")
        await asyncio.sleep(0.5)
    return rig.modules.known_visitors.subject


def with_a_companion(hall, then):
    hall.has_array = True
    exact = hall.rig.meter.likeness
    hall.rig.meter.likeness = lambda known, heard: max(ALIKE, exact(known, heard))

    async def visit():
        await hall.arrives(1, OWN)
        await hall.arrives(2, OTHER, then_wait_s=4)
        noor = await says(hall, "Noor", OWN, "Remember me.", "Yes.", "Noor.", LONG, BEES)
        assert noor
        return await then(noor)

    return hall.play(visit, then_wait_s=0)


@pytest.mark.parametrize(
    ("who", "bearing", "is_still_theirs"),
    [("Sister", OWN, True), ("Sister", OTHER, False), ("Noor", OTHER, True)],
)
def test_from_another_face_a_voice_must_match_anew(hall, who, bearing, is_still_theirs):
    async def then(noor):
        is_theirs = await says(hall, who, bearing, LONG) == noor
        return is_theirs, await says(hall, "Noor", OWN, LONG) == noor

    assert with_a_companion(hall, then) == (is_still_theirs, True)


def test_a_few_words_from_another_face_drop_nobody_and_are_told_nothing(rig, hall):
    async def then(noor):
        return await says(hall, "Sister", OTHER, "What's my name?") == noor

    assert with_a_companion(hall, then)
    assert rig.all("said")[-1].startswith(language.line("consent.still_you"))


@pytest.mark.parametrize("leaver", [1, 2])
def test_a_claim_ends_when_anyone_leaves_who_saw_it_proved(rig, hall, leaver):
    async def then(noor):
        await says(hall, "Sister", OTHER, "Oh wow!")
        await hall.leaves(leaver, then_wait_s=0.5)
        return rig.modules.known_visitors.subject, await rig.type("What do you know about me?")

    subject, reply = with_a_companion(hall, then)
    assert (subject, "bees" in reply.text) == (None, False)
