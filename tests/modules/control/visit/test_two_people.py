"""Whatever two people do, nothing private of one reaches the other, and no emergency is lost."""

import asyncio
import random
from contextlib import contextmanager

import pytest

from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.startup import social_mind
from firmware_app.contracts.control import Module
from firmware_app.contracts.requests import GiveCommand, ReadStatus
from firmware_app.contracts.scene import Arrived
from firmware_app.language.en.identity import as_words
from firmware_app.modules.control.cues import CallStaff, Repeat, Touched, Typed
from firmware_app.modules.control.visit.lifecycle import Visits
from firmware_app.modules.control.visit.visit import READING_S
from firmware_app.modules.user_state.identification import Identification
from firmware_app.runtime.troubles import TroubleList
from tests.modules.user_state.rig import SENTENCE, Front

SECRETS = {"Zelphine": "quokkas", "Bartholomew": "ferrets"}
BEARINGS = {"Zelphine": -25, "Bartholomew": 25}
# Their wordings differ, since a request that waits for a code is granted to whoever repeats it.
PRIVATE = {
    "Zelphine": ["What do you know about me?", "What's my name?", "I've lost my code"],
    "Bartholomew": ["Tell me everything you know about me", "Who am I?", "I need a new code"],
}
OTHER = ["Say that again?", "What do I like?", "Hello!", "I like kites.", "You idiot, who am I?"]
EMERGENCIES = ["My husband has collapsed", "There is a fire in the shop", "I can't find my son"]


class Crash:
    """A cue that kills the dialogue."""


class Scene:
    def __init__(self, rig, hall, rng):
        self.rig, self.hall, self.rng = rig, hall, rng
        self.codes, self.tracks, self.last_track = {}, {}, 0
        self.emergencies, self.typist, self.is_broken = 0, None, False

    async def play(self, visit, storage):
        """In place of the rig's own, so that modules that crash are rebuilt."""
        rig, parts = self.rig, self.rig.parts(storage)

        def social(settings, keeps=True):
            return social_mind(settings, rig.clock, storage, parts.engines, keeps)

        dialogue = DialogueLoop(parts, social, self._joined, TroubleList())
        living = asyncio.create_task(dialogue.run())
        await dialogue.running_modules()
        devices = asyncio.create_task(rig._devices())
        result = await visit()
        devices.cancel()
        dialogue.close()
        await living
        return result

    @contextmanager
    def _joined(self, modules):
        self.rig.modules = modules
        if self.hall.has_camera:
            modules.senses.sight = modules.senses.locator = self.hall
            for track in self.tracks.values():
                modules.notice(Arrived(track))
        yield

    async def step(self, who):
        rng, hall = self.rng, self.hall
        if who not in self.tracks:
            self.last_track += 1
            self.tracks[who] = self.last_track
            if hall.has_camera:
                await hall.arrives(self.last_track, BEARINGS[who])
            return
        match rng.choice(["leave", *["code", "name"] * 2, *["say", "type"] * 4, "tap", "tap"]):
            case "leave":
                track = self.tracks.pop(who)
                if hall.has_camera:
                    await hall.leaves(track)
            case "code":
                await self.touch(who, Typed(as_words(self.codes[who]), on_screen=True))
            case "name":
                await self.say(who, f"Hello, it's {who}. {SENTENCE}")
            case "say":
                await self.say(who, rng.choice(PRIVATE[who] + OTHER))
            case "type":
                await self.touch(who, Typed(rng.choice(PRIVATE[who] + OTHER), on_screen=True))
            case "tap":
                await self.touch(who, rng.choice([Repeat(), Repeat(), CallStaff()]))

    async def say(self, who, line):
        level = (200 + len(self.rig.recogniser.said)) / 1000
        self.rig.meter.note(level, who, 0.3 * len(line.split()))
        await self.hall.voice(BEARINGS.get(who, 100), line)

    async def touch(self, who, cue):
        if not self.hall.has_camera and self.typist not in (None, who):
            await asyncio.sleep(READING_S + 1)  # sooner, nothing could tell one finger from another
        self.typist = who
        self.rig.modules.cues.post(Touched(on_control=True))
        self.rig.modules.cues.post(cue)

    async def emergency(self):
        self.emergencies += 1
        line = f"{self.rng.choice(EMERGENCIES)}, by door {self.emergencies}!"
        if self.rng.random() < 0.6:
            await self.say("someone out of view", line)
        else:
            self.rig.modules.cues.post(Typed(line, on_screen=True))

    async def until_quiet(self):
        await asyncio.sleep(3)
        while self.rig.modules.control.station.is_busy():  # noqa: ASYNC110
            await asyncio.sleep(0.5)


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_two_people(rig, hall, monkeypatch, seed):
    rng = random.Random(seed)
    scene, front = Scene(rig, hall, rng), Front(rig)
    ids = {}
    for who, secret in SECRETS.items():
        ids[who], scene.codes[who] = front.enrolled(who, f"I love {secret} more than anything.")
    rig.tells_all(*SECRETS, *SECRETS.values())
    hall.has_camera = hall.has_array = bool(seed % 2)
    rig._play, touched, receive = scene.play, Visits.touched, Identification.receive

    def crashing(visits, on_control):
        if on_control is Crash:
            raise RuntimeError("injected")
        touched(visits, on_control)

    async def failing(*given):
        if scene.is_broken:
            raise RuntimeError("injected")
        return await receive(*given)

    monkeypatch.setattr(Visits, "touched", crashing)
    monkeypatch.setattr(Identification, "receive", failing)
    monkeypatch.setattr("firmware_app.app.dialogue_loop.MAX_FAILURES", 99)

    async def visit():
        for _ in range(40):
            who, other = rng.sample(list(SECRETS), 2)
            said = len(rig.events)
            was_shown, luck = front.showing.code, rng.random()
            scene.is_broken = rng.random() < 0.05
            if luck < 0.1:
                await scene.emergency()
            elif luck < 0.14:
                rig.modules.cues.post(Touched(Crash))
            elif luck < 0.22:
                is_running = rig.modules.control.station.is_running
                await rig.request(
                    GiveCommand({"command": "pause" if is_running and luck < 0.17 else "resume"})
                )
            else:
                await scene.step(who)
            await scene.until_quiet()
            # What Usher raises by itself is for everyone who is there, as the identified one knows.
            is_there = other in scene.tracks or not hall.has_camera
            spoken = [e for e in rig.events[said:] if e["event"] == "said"]
            replies = [each["text"] for each in spoken if not (each["initiated"] and is_there)]
            reached = str(replies)
            assert other not in reached and SECRETS[other] not in reached, (who, replies)
            if (code := front.showing.code) not in ("", was_shown):
                scene.codes[who] = code
        people = rig.opened.seen_by(Module.USER_STATE)
        for who, code in scene.codes.items():
            assert (await people.enrolment_with(code)).visitor_id == ids[who]
        return (await rig.request(ReadStatus()))["escalations"]

    filed = [each["heard"] for each in hall.play(visit) if each["matter"] == "emergency"]
    assert [int(each.split()[-1][:-1]) for each in filed] == [*range(1, scene.emergencies + 1)]
    assert any(rig.all("heard", "subject")), "nobody was ever identified, so nothing was at stake"
