"""Puts new settings, or a backup, in force while the appliance runs."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from firmware_app.admin.backups.restoring import put_back
from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.peripherals import Peripherals
from firmware_app.contracts.engines import Voice
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock, Worker
from firmware_app.contracts.settings import Models, Settings
from firmware_app.contracts.speech import Speech
from firmware_app.engines.loading import SoundEngines
from firmware_app.language.en.spoken import Pronouncer
from firmware_app.modules.formation.synthesis import Synthesis
from firmware_app.settings import changes
from firmware_app.settings.loading import keep_time_in, load_settings

log = logging.getLogger(__name__)


class LiveSettings:
    """For the dialogue loop. `worker` is of low priority, and does whatever is slow."""

    def __init__(
        self,
        dialogue: DialogueLoop,
        peripherals: Peripherals,
        sound: SoundEngines | None,
        find_voice: Callable[[Models], Path],
        worker: Worker,
    ) -> None:
        self._dialogue, self._peripherals, self._sound = dialogue, peripherals, sound
        self._find_voice, self._worker = find_voice, worker
        self._one_at_a_time = asyncio.Lock()

    async def apply(self, wanted: Settings) -> list[str]:
        """Gives the names that wait for a restart. If it raises UsherError, nothing has changed."""
        async with self._one_at_a_time:
            dialogue = self._dialogue
            settings, waiting = changes.split(dialogue.settings, wanted)
            if changes.needs_a_new_mind(dialogue.settings, settings):
                voice = await self._vetted(settings)
                async with dialogue.interlude():
                    await self._take_up(settings, voice)
            else:
                await self._adopt(settings)
            return waiting

    async def restore(self, data: Path, file: Path, clock: Clock) -> list[str]:
        """Gives notes for the operator."""
        async with self._one_at_a_time, self._dialogue.interlude():
            notes = await asyncio.to_thread(put_back, data, file, clock)
            try:
                settings, waiting = changes.split(self._dialogue.settings, load_settings(data))
                await self._take_up(settings, await self._vetted(settings))
            except UsherError as error:
                return [*notes, f"The backup's settings are not in force. {error}"]
            return notes + [f"Restart Usher for {', '.join(waiting)}."] * bool(waiting)

    async def sample(self, text: str, settings: Settings) -> Speech:
        """As it would sound with those settings."""
        if self._sound and settings.models.voice == self._dialogue.settings.models.voice:
            voice, worker = self._sound.voice.engine, self._sound.voice.worker
        else:
            worker = self._worker
            voice = await worker.run(lambda: _load_voice(self._find_voice(settings.models)))
        synthesis = Synthesis(voice, worker, Pronouncer(settings.speaking.pronunciations))
        return await synthesis.whole(text, settings.speaking.pace)

    async def _vetted(self, settings: Settings) -> Path | None:
        """Gives the file of the voice, if that changes."""
        self._dialogue.check(settings)
        if settings.models.voice == self._dialogue.settings.models.voice:
            return None
        return await self._worker.run(lambda: self._find_voice(settings.models))

    async def _take_up(self, settings: Settings, voice: Path | None) -> None:
        if voice and self._sound and (change := self._sound.change_voice):
            try:
                await self._sound.voice.worker.run(lambda: change(voice))
            except Exception as error:
                log.exception("The new voice does not load")
                raise UsherError("That voice does not load. Run `usher models`.") from error
        self._peripherals.furnish(settings)
        await self._adopt(settings)

    async def _adopt(self, settings: Settings) -> None:
        self._dialogue.settings = settings
        keep_time_in(settings.clock.zone)
        await self._worker.run(lambda: self._peripherals.dress(settings))


def _load_voice(path: Path) -> Voice:
    from firmware_app.engines.piper import PiperSpeaker

    return PiperSpeaker(path, threads=1)
