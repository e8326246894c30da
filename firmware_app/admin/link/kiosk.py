"""What the link needs of the kiosk that it serves."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from pydantic import BaseModel

from firmware_app.admin.link.stored import Contents, Part, SharedNotice
from firmware_app.contracts.commands import Command
from firmware_app.contracts.escalation import Escalation


class Condition(BaseModel):
    usher: str  # its version
    mode: str  # running, paused, stopped or asleep
    troubles: list[str]
    unanswered_count: int
    unanswered: list[tuple[str, int]]  # the most asked


class LinkedKiosk(Protocol):
    """Each method may raise UsherError, and is then tried again later."""

    async def alerts(self) -> Sequence[Escalation]:
        """All that are kept, answered or not. They are on the disk, and so are the link's queue."""

    async def obey(self, command: Command) -> None: ...

    async def condition(self) -> Condition: ...

    async def set_notice(self, notice: SharedNotice) -> None:
        """Posts or removes it, unless that has been done."""

    async def pack(self, part: Part, file: Path) -> Contents: ...

    async def take_in(self, package: bytes, earlier: Contents) -> Contents: ...
