"""People who come, go and talk in front of the rig. The ear and the gate are the real ones."""

import asyncio
from collections import Counter
from dataclasses import replace

from firmware_app.contracts.scene import Arrived, CameraLost, Departed, Person, Sighting, Source
from tests.modules.control.turn.rig import Hall

LOOK_S = 0.1
PLACED_AFTER_S = 0.2  # of a voice, before the array is sure of it


class Concourse(Hall):
    """It stands in for the camera and the array, once the test has fitted them."""

    def __init__(self, rig):
        super().__init__(rig)
        rig.change("persona", lines={"opener": ["Hi there! Can I help you today?"]})  # over in 3 s
        self.has_camera, self.has_array, self.is_blind = True, False, False
        self.is_drowned = False  # the array places nothing while the loudspeaker sounds
        self.confidence = 0.9
        self.people, self._looks = {}, []
        self._bearing, self._votes = None, []

    def play(self, visit, then_wait_s=10):
        async def with_senses():
            senses = self.rig.modules.senses
            if self.has_camera:
                senses.sight = self
                self.rig.face_state.watch(self)
            senses.locator = self if self.has_array else None
            sensing = asyncio.create_task(self._sense())
            await asyncio.sleep(LOOK_S)
            result = await visit()
            await asyncio.sleep(then_wait_s)
            sensing.cancel()
            return result

        return super().play(with_senses, then_wait_s=0)

    async def _sense(self):
        while True:
            now = self.rig.clock.now
            self._looks = [*self._looks[-300:], Sighting(now, tuple(self.people.values()))]
            is_drowned = self.is_drowned and self.rig.speaker.busy
            if self._voice and self._bearing is not None and not is_drowned:
                self._votes = [*self._votes[-300:], (now, self._bearing)]
            await asyncio.sleep(LOOK_S)

    @property
    def sighting(self):
        return self._looks[-1] if self._looks and not self.is_blind else None

    def between(self, start, end):
        return [look for look in self._looks if start <= look.at <= end]

    def source(self, start, end):
        votes = Counter(bearing for at, bearing in self._votes if start <= at <= end)
        for bearing, count in votes.most_common(1):
            is_placed = count * LOOK_S >= PLACED_AFTER_S
            return Source(bearing, self.confidence if is_placed else 0.2, -30, True)
        return None

    def shows(self, track, bearing=0.0, **how):
        self.people[track] = Person(track, bearing, **how)

    def change(self, track, **how):
        self.people[track] = replace(self.people[track], **how)

    async def arrives(self, track, bearing=0.0, then_wait_s=0.0, **how):
        self.shows(track, bearing, **how)
        await asyncio.sleep(LOOK_S)
        self.rig.modules.notice(Arrived(track))
        await asyncio.sleep(then_wait_s)

    async def leaves(self, track, then_wait_s=0.0):
        if self.people.pop(track).arrived:
            self.rig.modules.notice(Departed(track))
        await asyncio.sleep(then_wait_s)

    async def goes_dark(self, seconds):
        self.is_blind, self.people = True, {}
        self.rig.modules.notice(CameraLost())
        await asyncio.sleep(seconds)
        self.is_blind = False

    async def voice(self, bearing, text, lasting_s=1.0, then_wait_s=0.0):
        self._bearing = bearing
        return await self.say(text, lasting_s, then_wait_s)

    async def chatter(self, seconds, bearing=100.0):
        """Two people, who never leave a gap that would end a turn."""
        for turn in range(round(seconds / 1.5)):
            await self.voice(bearing + 30 * (turn % 2), "Then we took the bus home.", 1.3, 0.2)

    def heard(self, addressed=True):
        return [
            each["text"]
            for each in self.rig.events
            if each["event"] == "heard" and each["addressed"] == addressed
        ]

    def greetings(self):
        said = zip(self.rig.all("said"), self.rig.all("said", "initiated"), strict=True)
        return [text for text, initiated in said if initiated and text.startswith(("H", "Wel"))]

    def gaze(self):
        pose = self.rig.frames[-1].pose
        return pose.head_yaw + pose.gaze_yaw
