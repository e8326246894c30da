"""Someone at the screen of the rig. The panel, the presenter and the controls are the real ones."""

import asyncio

from firmware_app.contracts.panel import Page
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.modules.formation.presenter import Presenter
from firmware_app.modules.formation.touch.panel import Panel
from tests import virtual

FRAME_S = 0.25
LOOK_S = 0.6  # between taps


class Screen(UnseenScreen):
    def show(self, pixels):
        pass


class Visitor:
    def __init__(self, rig):
        self.rig, self.views = rig, []

    def play(self, visit, stage=None):
        """`stage` is what to play it on, if that is more than the rig."""
        rig = self.rig
        rig.panel = Panel(rig.settings.touch, rig.folder, virtual.InlineWorker())
        self.screen = Screen((800, 480))

        async def at_the_screen():
            parts = rig.face_state, self.screen, rig.settings, rig.modules.ear
            self.presenter = Presenter(*parts, panel=rig.panel, controls=rig.modules.touch_input)
            drawing = asyncio.create_task(self._draw())
            await asyncio.sleep(FRAME_S)
            result = await visit()
            assert not drawing.done(), drawing.result()
            drawing.cancel()
            return result

        return (stage or rig).play(at_the_screen)

    async def _draw(self):
        while True:
            self.frame = self.presenter.step(self.rig.clock.now, "")
            self.views.append(self.frame.panel)
            await asyncio.sleep(FRAME_S)

    @property
    def view(self):
        return self.views[-1]

    @property
    def said(self):
        """Its replies, without what it said unasked."""
        both = zip(self.rig.all("said"), self.rig.all("said", "initiated"), strict=True)
        return [text for text, initiated in both if not initiated]

    async def tap(self, *names, then_wait_s=LOOK_S):
        for name in names:
            self.screen.tap(self.presenter.targets[name])
            await asyncio.sleep(then_wait_s)

    async def ask(self, *names):
        """Tap, and give the reply once it is over."""
        heard = len(self.said)
        await self.tap(*names)
        await self.until(lambda: len(self.said) > heard)
        await asyncio.sleep(LOOK_S)
        return self.said[-1]

    async def write(self, text):
        if self.view.page is not Page.KEYBOARD:
            await self.tap("keyboard")
        await self.tap(*("space" if each == " " else f"key {each}" for each in text.lower()))
        return await self.ask("send")

    async def until(self, is_so, within_s=40):
        for _ in range(round(within_s / FRAME_S)):
            if is_so():
                return
            await asyncio.sleep(FRAME_S)
        raise AssertionError(f"not in {within_s} s")
