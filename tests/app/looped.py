"""The rig, run by the real dialogue loop."""

import asyncio
from contextlib import nullcontext
from functools import partial

from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.startup import social_mind
from firmware_app.modules.control.cues import Typed
from firmware_app.runtime.troubles import TroubleList
from tests import virtual


class Looped:
    def __init__(self, rig):
        self.rig, self.troubles = rig, TroubleList()

    def play(self, visit):
        rig = self.rig

        async def whole(storage):
            parts = rig.parts(storage)
            self.dialogue = DialogueLoop(
                parts,
                partial(social_mind, clock=rig.clock, storage=storage, engines=parts.engines),
                lambda modules: nullcontext(),
                self.troubles,
            )
            self.living = asyncio.create_task(self.dialogue.run())
            speaking = asyncio.create_task(self._speak())
            await self.dialogue.running_modules()
            result = await visit()
            self.dialogue.close()
            await asyncio.wait([self.living])
            speaking.cancel()
            return result

        with rig.storage() as storage:
            return virtual.run(rig.clock, whole(storage))

    async def _speak(self):
        while True:
            self.rig.speaker.fill(self.rig.speaker.rate // 10, self.rig.clock.now)
            await asyncio.sleep(0.1)

    async def type(self, text):
        def give(modules):
            modules.cues.add(typed := Typed(text))
            return asyncio.wrap_future(typed.reply)

        return await self.dialogue.with_modules(give)

    async def try_it(self, text):
        def give(modules):
            modules.cues.add(typed := Typed(text))
            return asyncio.wrap_future(typed.reply)

        return await self.dialogue.with_try_it(give)
