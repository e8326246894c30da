"""What visitors and the operator do around the rig."""

import asyncio
import json

from firmware_app.admin.client import encoded
from firmware_app.admin.requests import answer
from firmware_app.contracts.prompt import PromptContext
from firmware_app.contracts.state import Stance, UserState
from firmware_app.modules.control.cues import EndVisit, Identified, Touched
from tests.rig import as_appliance
from tests.social.inner import with_social

PERSONAL = {"profile", "mental_model", "strategies"}
ABOUT_HER = ("My name is Zelphine.", "I love quokkas.", "I'm going to see the narwhal.")
HER_WORDS = ("zelphine", "quokka", "narwhal")


def traces(text):
    return [word for word in HER_WORDS if word in str(text).lower()]


def traces_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.name: found for path in files if (found := traces(path.read_bytes()))}


class Lobby:
    def __init__(self, rig):
        self.rig = rig

    def change(self, capability, **values):
        social = with_social(self.rig.settings.social, capability, **values)
        self.rig.settings = self.rig.settings.model_copy(update={"social": social})

    async def tell(self, *lines):
        replies = []
        for line in lines:
            replies.append(await self.rig.type(line))
            await asyncio.sleep(1)
        return replies

    async def arrive(self, subject):
        self.rig.modules.cues.post(cue := Identified(subject))
        await asyncio.wrap_future(cue.done)

    async def leave(self):
        self.rig.modules.cues.post(cue := EndVisit())
        await asyncio.wrap_future(cue.done)

    async def touch(self, then_wait_s):
        self.rig.modules.cues.post(Touched())
        await asyncio.sleep(then_wait_s)

    async def ask(self, request):
        return json.loads(await answer(encoded(request), as_appliance(self.rig.modules)))

    def visit(self, subject, *lines):
        """A whole run of the appliance, from start to stop."""

        async def visit():
            replies = await self.tell(*lines)
            await self.leave()
            return replies

        self.rig.subject = subject
        return self.rig.play(visit)

    def sections(self, subject=None):
        context = PromptContext(subject, self.rig.clock.local(), UserState(), Stance.FRIENDLY)
        texts = {section.name: section.render(context) for section in self.rig.social.sections}
        return {name: text for name, text in texts.items() if text}
