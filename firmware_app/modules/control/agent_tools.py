"""The MCP tools by which another agent is a visitor."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from firmware_app.contracts.documents import Passage
from firmware_app.modules.control.cues import Cues, EndVisit, Typed


@dataclass(frozen=True)
class Answer:
    text: str
    declined: bool
    sources: tuple[Passage, ...]


@dataclass(frozen=True)
class Left:
    left: bool = True


class AgentVisitor:
    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self.tools = (self.talk, self.leave)

    async def talk(self, words: Annotated[str, Field(pattern=r"\S", max_length=1000)]) -> Answer:
        """Say this to Usher as a visitor. Refused while a person's visit is open."""
        self._cues.add(typed := Typed(words, on_screen=True, by_agent=True))
        # Shielded, because control gives its answer whether or not the client still waits.
        reply = await asyncio.shield(asyncio.wrap_future(typed.reply))
        return Answer(reply.text, reply.decision.declined, reply.decision.sources)

    async def leave(self) -> Left:
        """End the visit that `talk` opened."""
        self._cues.add(end := EndVisit(by_agent=True))
        await asyncio.shield(asyncio.wrap_future(end.done))
        return Left()
