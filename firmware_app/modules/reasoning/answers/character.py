"""Who Usher is and what it can do. The language model would make both up."""

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Move, Scripted
from firmware_app.contracts.settings import Settings
from firmware_app.language import language
from firmware_app.modules.reasoning.request import Request


class CharacterAnswers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def answer(self, request: Request) -> Scripted | None:
        persona = self._settings.persona
        if request.wants(Intent.WHO_ARE_YOU):
            line = language.line(
                "talk.introduction", name=persona.name, role=persona.role.rstrip(".")
            )
            return Scripted(line, Move.CHAT)
        if request.wants(Intent.ABILITIES):
            return Scripted(language.line("talk.abilities"), Move.CHAT)
        return None
