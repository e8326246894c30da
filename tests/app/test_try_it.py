"""Try it has a visit of its own, beside a real visitor's."""

import asyncio

from firmware_app.contracts.escalation import Matter


def test_neither_visit_hears_of_the_other(looped, rig):
    rig.tells_all("Lima", "Oslo")

    async def visit():
        await looped.type("I keep bees in Lima.")
        tried = [await looped.try_it(line) for line in ("Say that again.", "I grew up in Oslo.")]
        return tried, await looped.type("I like kites.")

    (repeated, own), visitors = looped.play(visit)
    assert repeated.text.startswith("There's nothing to repeat")
    assert "Oslo" in own.text and "Lima" not in own.text
    assert "Lima" in visitors.text and "Oslo" not in visitors.text


def test_it_is_neither_shown_nor_heard_at_the_kiosk_and_opens_no_visit_there(looped, rig):
    async def visit():
        trying, seen = asyncio.create_task(looped.try_it("I grew up in Oslo.")), set()
        while not trying.done():
            frame, station = (
                rig.face_state.frame(rig.clock.now),
                looped.dialogue.modules.control.station,
            )
            seen.add((frame.heard, frame.saying, rig.speaker.busy, station.is_in_visit))
            await asyncio.sleep(0.05)
        return trying.result().text, seen

    text, seen = looped.play(visit)
    assert text.startswith("How nice")
    assert seen == {("", "", False, False)}


def test_it_does_not_speak_as_the_identified_visitor_or_erase_them(looped, rig):
    rig.subject = "ada"

    async def visit():
        await looped.type("I live in Lima.")
        tried = [await looped.try_it(line) for line in ("What do you know about me?", "Forget me.")]
        return tried, await looped.type("What do you know about me?")

    tried, hers = looped.play(visit)
    assert [(reply.subject, "Lima" in reply.text) for reply in tried] == [(None, False)] * 2
    assert "Lima" in hers.text


def test_an_emergency_in_it_reaches_the_kiosks_alerts(looped):
    async def visit():
        reply = await looped.try_it("My husband has collapsed and he is not breathing.")
        return reply, await looped.dialogue.modules.operator_state.escalations.listed()

    reply, listed = looped.play(visit)
    assert reply.alert is Matter.EMERGENCY
    assert len(listed) == 1
