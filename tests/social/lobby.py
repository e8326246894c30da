"""What visitors and the operator do around the rig."""

import asyncio
import json
from dataclasses import replace
from types import SimpleNamespace

from firmware_app.admin.client import encoded
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.requests import answer
from firmware_app.contracts.intents import Intent, Reading
from firmware_app.contracts.prompt import PromptContext
from firmware_app.contracts.state import Stance, UserState
from firmware_app.modules.control.cues import EndVisit, Identified, Touched
from tests.rig import all_talk_open, as_appliance
from tests.social.inner import with_social

PERSONAL = {"profile", "mental_model", "strategies"}
ABOUT_HER = ("My name is Zelphine.", "I love quokkas.", "I'm going to see the narwhal.")
HER_WORDS = ("zelphine", "quokka", "narwhal")

WHALE = "The fin whale skeleton is 19 metres long. It washed ashore in the winter of 1932."
ENGINE = "The Duchess is our working steam engine. She weighs 86 tonnes."
CURIOSITIES = (
    WHALE,
    ENGINE,
    "The lighthouse lens was made in Paris in 1871.",
    "The great clock has 412 brass wheels.",
)
PRACTICAL = """# Quay Museum

## Visiting

The toilets are behind the main staircase.

The car park has 80 spaces.

Lockers take a £1 coin.

Groups of 12 or more save 20 percent.
"""
GUIDE = "\n\n".join([PRACTICAL, "## Collection", *CURIOSITIES])
EVENTS = "Event,Date,Start,End,Place\nSea Lion Show,2030-05-14,11:00,11:30,Arena\n"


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

    def teach(self, **files):
        """Each name has an underscore for its dot."""
        folder = self.rig.folder / "files"
        folder.mkdir(exist_ok=True)
        paths = [folder / name.replace("_", ".") for name in files]
        for path, text in zip(paths, files.values(), strict=True):
            path.write_text(text, "utf-8")
        with open_library(self.rig.folder, self.rig.clock, self.rig.text_models.retriever) as it:
            it.add(paths)

    def reads(self, words, talk, intent=Intent.CHAT):
        """Has the intent model read these words so, whatever it would make of them."""
        if not self.rig.has_written_talk:  # all other words are still left to the language model
            self.rig.text_models = all_talk_open(self.rig.text_models)
        self.rig.has_written_talk = True
        model = self.rig.text_models.intents
        reading = Reading(dict.fromkeys(Intent, 0.0) | {intent: 1.0}, talk_chances={talk: 1.0})
        scripted = SimpleNamespace(
            read=lambda text: reading if text == words else model.read(text),
            read_own=model.read_own,
        )
        self.rig.text_models = replace(self.rig.text_models, intents=scripted)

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
