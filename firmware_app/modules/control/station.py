"""One place at which Usher meets visitors: the kiosk, or the console's Try it."""

import math
from dataclasses import dataclass, field, replace

from firmware_app.contracts import goals
from firmware_app.contracts.control import Status
from firmware_app.contracts.identity import Identity
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Showing
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.scene import Conversation
from firmware_app.contracts.settings import Settings
from firmware_app.language import language
from firmware_app.modules.control.cues import Cues, Outbox
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.state import OperatorState
from firmware_app.modules.control.turn.floor import Floor
from firmware_app.modules.control.turn.tracing import Tracer
from firmware_app.modules.control.visit.visit import Visit

UNDERSTAND_DEADLINE_S = 20.0


@dataclass(eq=False)
class Station:
    """What the parts of control share. Only `operator_state` is shared with another station."""

    settings: Settings
    clock: Clock
    dispatcher: Dispatcher
    tracer: Tracer
    operator_state: OperatorState
    cues: Cues
    visit: Visit = field(default_factory=Visit)
    is_hearing: bool = False
    understood_at: float = 0.0  # when the last words began to be
    has_seen: bool = False  # anyone, ever
    attended: int | None = None  # the only track that it attends to

    def __post_init__(self) -> None:
        self.floor = Floor(self.dispatcher)
        self.outbox = Outbox(self.cues)
        self.actions = self.operator_state.actions.through(self.dispatcher)

    @property
    def identity(self) -> Identity:
        return self.visit.identity

    @property
    def is_running(self) -> bool:
        return self.operator_state.orders.is_running

    @property
    def is_in_visit(self) -> bool:
        return self.visit.is_open or self.floor.taken

    @property
    def showing(self) -> Showing:
        """What goes with the latest reply. Any thread may ask."""
        turn = self.floor.turn
        return turn.response.showing if turn and self.floor.taken else self.visit.showing

    def is_busy(self) -> bool:
        return self.is_hearing or self.floor.taken

    def conversation(self) -> Conversation:
        if not self.floor.taken:
            return self.visit.conversation
        return replace(self.visit.conversation, replied_at=math.inf, sounding=bool(self.floor.said))

    async def understand(self, goal: goals.Understand) -> Status[Percept]:
        self.understood_at = self.clock.monotonic()
        goal = replace(goal, language=self.visit.language)
        return await self.dispatcher.direct(goal, UNDERSTAND_DEADLINE_S)

    async def speak_in(self, code: str) -> None:
        """The screen follows only a language that is turned on."""
        before, self.visit.language = self.visit.language, code
        if code != before and (also := self.settings.languages.also):
            await self.dispatcher.direct(goals.ShowLanguage(code if code in also else ""))

    async def attend(self, track: int | None) -> None:
        self.attended = track
        await self.dispatcher.insist(goals.SetAttention(self.is_running and track is None, track))

    async def post(self, notice: str = "") -> None:
        """Being paused or stopped comes before any other."""
        mode = self.operator_state.orders.standing.mode
        await self.dispatcher.insist(
            goals.ShowNotice(language.line(f"staff.notices.{mode}") or notice)
        )

    async def follow_mode(self) -> None:
        """Unless it is running, it listens for nothing but an emergency."""
        await self.dispatcher.insist(goals.ListenOnlyForEmergencies(on=not self.is_running))
        await self.attend(None)
        await self.post()
