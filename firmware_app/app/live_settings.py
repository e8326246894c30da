"""Puts new settings, or a backup, in force while the appliance runs."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.peripherals import Peripherals
from firmware_app.contracts.engines import Voice
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Models, Settings
from firmware_app.contracts.speech import Speech
from firmware_app.contracts.table import Mark, Table
from firmware_app.engines.loading import SoundEngines
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.formation.reply_player import Synthesis
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.labels import label_of
from firmware_app.settings.loading import keep_time_in, load_settings, profile_name

log = logging.getLogger(__name__)

NICENESS = 7

T = TypeVar("T", bound=Table)


class LiveSettings:
    """For the dialogue loop. Whatever is slow goes to a worker of low priority."""

    def __init__(
        self,
        dialogue: DialogueLoop,
        peripherals: Peripherals,
        sound: SoundEngines | None,
        stack: ExitStack,
    ) -> None:
        self._dialogue, self._peripherals, self._sound = dialogue, peripherals, sound
        self._worker: Worker = stack.enter_context(closing(ThreadWorker("changes", NICENESS)))
        self._one_at_a_time = asyncio.Lock()

    async def apply(self, wanted: Settings) -> list[str]:
        """Gives the names that wait for a restart. If it raises UsherError, nothing has changed."""
        async with self._one_at_a_time:
            dialogue = self._dialogue
            settings, waiting = split_by_restart(dialogue.settings, wanted)
            if needs_new_modules(dialogue.settings, settings):
                voice = await self._checked_voice(settings)
                async with dialogue.interlude():
                    await self._change_over(settings, voice)
            else:
                await self._adopt(settings)
            return waiting

    async def restore(self, data: Path, put_back: Callable[[], list[str]]) -> list[str]:
        """Gives notes for the operator."""
        async with self._one_at_a_time, self._dialogue.interlude():
            notes = await asyncio.to_thread(put_back)
            try:
                settings, waiting = split_by_restart(self._dialogue.settings, load_settings(data))
                await self._change_over(settings, await self._checked_voice(settings))
            except UsherError as error:
                return [*notes, f"The backup's settings are not in force. {error}"]
            return notes + [
                f"These wait until Usher is restarted: {', '.join(map(label_of, waiting))}."
            ] * bool(waiting)

    async def sample(self, text: str, settings: Settings) -> Speech:
        """As it would sound with those settings."""
        if self._sound and settings.models.voice == self._dialogue.settings.models.voice:
            voice, worker = self._sound.voice.engine, self._sound.voice.worker
        else:
            worker = self._worker
            voice = await worker.run(lambda: _load_voice(_find_voice(settings.models)))
        pronouncer = language.speech.pronouncer(settings.speaking.pronunciations)
        synthesis = Synthesis(voice, worker, pronouncer)
        return await synthesis.whole(text, settings.speaking.pace)

    async def _checked_voice(self, settings: Settings) -> Path | None:
        """Checks the settings, and gives the file of the voice if that changes."""
        self._dialogue.check(settings)
        if settings.models.voice == self._dialogue.settings.models.voice:
            return None
        return await self._worker.run(lambda: _find_voice(settings.models))

    async def _change_over(self, settings: Settings, voice: Path | None) -> None:
        if voice and self._sound and (change := self._sound.change_voice):
            try:
                await self._sound.voice.worker.run(lambda: change(voice))
            except Exception as error:
                log.exception("The new voice does not load")
                raise UsherError("That voice does not load. Run `usher models`.") from error
        self._peripherals.reset_panel(settings)
        await self._adopt(settings)

    async def _adopt(self, settings: Settings) -> None:
        self._dialogue.settings = settings
        keep_time_in(settings.clock.zone)
        await self._worker.run(lambda: self._peripherals.apply_sound_and_look(settings))


def _find_voice(models: Models) -> Path:
    return locate(models_folder(), profile_name(), models, check_talk=False).voice


def _load_voice(path: Path) -> Voice:
    from firmware_app.engines.piper import PiperSpeaker

    return PiperSpeaker(path, threads=1)


def split_by_restart(old: Settings, new: Settings) -> tuple[Settings, list[str]]:
    """The settings that can be in force now, and the names of those that wait for a restart."""
    names = sorted(Settings.marked(Mark.RESTART), key=lambda name: name.count("."))  # tables first
    waiting = [name for name in names if attrgetter(name)(old) != attrgetter(name)(new)]
    return _reverted(new, old, waiting), waiting


def needs_new_modules(old: Settings, new: Settings) -> bool:
    """Whether a setting that the modules read has changed, so that they must be built again."""
    return _reverted(new, old, Settings.marked(Mark.LIVE)) != old


def _reverted(new: T, old: T, names: list[str]) -> T:
    for name in names:
        key, _, inner = name.partition(".")
        value = getattr(old, key)
        new = new.model_copy(
            update={key: _reverted(getattr(new, key), value, [inner]) if inner else value}
        )
    return new
