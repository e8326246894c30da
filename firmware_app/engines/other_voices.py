"""The voices of the other languages."""

import logging
from collections.abc import Callable
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import Speech
from firmware_app.engines.espeak import EspeakVoices

log = logging.getLogger(__name__)


class PiperOrEspeak:
    """Each language has its Piper voice if that is installed. Only the last used is in memory."""

    def __init__(self, find: Callable[[str], Path | None], threads: int) -> None:
        self._find, self._threads, self._espeak = find, threads, EspeakVoices()
        self._code = ""
        self._piper: Callable[[str, float], Speech] | None = None

    def speak(self, text: str, code: str, pace: float) -> Speech:
        from firmware_app.engines.piper import PiperSpeaker

        if code != self._code:
            self._code, self._piper = code, None
            try:
                self._piper = (
                    PiperSpeaker(path, self._threads).speak if (path := self._find(code)) else None
                )
            except UsherError as error:
                log.warning("%s", error)
        return self._piper(text, pace) if self._piper else self._espeak.speak(text, code, pace)
