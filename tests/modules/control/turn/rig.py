"""A visitor who reaches the rig through its real ear, one window of sound at a time."""

import asyncio

import numpy as np

from firmware_app.contracts.engines import VAD_WINDOW

# Fourteen words: the first clause is heard at once, and all of it lasts about 4.5 s.
STORY = "That sounds like great fun, and I am so glad that you told me."
LOUD_ROOM = 0.04  # over `noisy_db`, but no voice


class Hall:
    def __init__(self, rig):
        self.rig, self.noise, self.echo, self._voice = rig, 0.0, None, 0.0

    @property
    def ear(self):
        return self.rig.modules.ear

    def play(self, visit, then_wait_s=10):
        async def with_microphone():
            async with asyncio.TaskGroup() as group:
                microphone = group.create_task(self._microphone())
                await asyncio.sleep(1)
                result = await visit()
                await asyncio.sleep(then_wait_s)
                microphone.cancel()
            return result

        return self.rig.play(with_microphone)

    async def _microphone(self):
        """`echo` is the words that the loudspeaker's sound is taken for, if it is heard at all."""
        rig = self.rig
        echo = rig.recogniser.level_for(self.echo) if self.echo else 0.0
        while True:
            await asyncio.sleep(VAD_WINDOW / 16_000)
            sounding = echo and rig.played[-1][1].any()
            level = self._voice or (echo if sounding else self.noise)
            self.ear.process(np.full(VAD_WINDOW, level, np.float32), 16_000, rig.clock.now)

    async def say(self, text, lasting_s=1.0, then_wait_s=0.0, confidence=0.9):
        """Gives the time at which the voice stopped."""
        self._voice = self.rig.recogniser.level_for(text, confidence)
        await asyncio.sleep(lasting_s)
        self._voice, stopped_at = 0.0, self.rig.clock.now
        await asyncio.sleep(then_wait_s)
        return stopped_at

    async def say_by_button(self, text):
        self.ear.hold(True)
        await self.say(text)
        self.ear.hold(False)

    async def until(self, event):
        seen = len(self.rig.all(event, "t"))
        for _ in range(3000):
            await asyncio.sleep(0.01)
            if len(self.rig.all(event, "t")) > seen:
                return
        raise AssertionError(f"no {event} event in 30 s")

    async def into_story(self, seconds=1.0, story=STORY):
        self.rig.talker.script = [story]
        await self.say("I like kites.")
        await self.until("speaking")
        await asyncio.sleep(seconds)

    def volume(self, at):
        """The loudspeaker's share of its usual level, at the end of the block sounding then."""
        block = next(block for start, block in reversed(self.rig.played) if start <= at)
        return round(float(block[-1]) / 0.2, 2)
