"""Finds, by meaning, what the persona's backstory says in answer to a question."""

from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Persona
from firmware_app.language import language
from firmware_app.modules.reasoning.request import Request


class Backstory:
    def __init__(self, persona: Persona, models: TextModels, worker: Worker) -> None:
        self._facts = language.character.own_facts(persona)

    async def answer(self, request: Request) -> str:
        return ""
