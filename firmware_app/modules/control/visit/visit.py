"""All that one visit gathers. It is made as the last one ends, and is dropped whole."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass, field

from firmware_app.contracts.addressing import Conversation
from firmware_app.contracts.escalation import Escalation
from firmware_app.contracts.identity import Identity
from firmware_app.contracts.response import Aside, Decision, Motive, Move, Showing
from firmware_app.contracts.speech import Samples
from firmware_app.modules.control.outbox import Outbox
from firmware_app.modules.control.tasks import BackgroundTasks
from firmware_app.modules.control.visit.presence import Presence

TAPPING_S = 8.0  # a slow typist's search for the next key
LOOKING_S = 30.0  # at a map, or for a phone to scan with
READING_S = 60.0  # a notice, or finding a pen for a code
SIGNED_IN_S = 20.0  # of silence, after which someone who is not seen may have gone


@dataclass(eq=False)
class Call:
    """An escalation, as the visit that raised it holds it."""

    escalation: Escalation
    words: str
    outbox: Outbox
    is_stored: bool = False
    answer: str = ""
    filing: asyncio.Task[None] | None = None
    reminder: asyncio.Task[None] | None = None


@dataclass(frozen=True, eq=False)
class Answered:
    """The speech that the latest reply answers, in case more of it follows."""

    parts: list[Samples]
    paused_at: float
    was_mumbled: bool


@dataclass(eq=False)
class Visit:
    presence: Presence = field(default_factory=Presence)
    identity: Identity = field(default_factory=Identity)
    counts: Counter[str] = field(default_factory=Counter)  # for the day's totals
    conversation: Conversation = field(default_factory=Conversation)
    in_history: str | None = None  # the identified visitor whom the history and the model hold
    showing: Showing = field(default_factory=Showing)  # what the latest finished reply showed
    last_played: str = ""  # "Sorry, say that again?" leaves the earlier question open
    answered: Answered | None = None
    failures: int = 0  # turns running
    calls: list[Call] = field(default_factory=list)
    cards: BackgroundTasks = field(default_factory=BackgroundTasks)  # that wait for approval
    pulses: BackgroundTasks = field(default_factory=BackgroundTasks)  # likewise
    is_agents: bool = False  # another program is the visitor
    was_noticed: bool = False  # someone was seen, or has touched the screen
    times_out_at: float = math.inf
    absorbed_until: float = -math.inf  # in the screen, and to be left to it
    silent_at: float = math.inf  # when the silence becomes too long for a claim that is not seen

    @property
    def is_open(self) -> bool:
        return bool(self.counts)

    @property
    def is_waiting_for_staff(self) -> bool:
        reminders = (call.reminder for call in self.calls)
        return bool(self.pulses) or any(each and not each.done() for each in reminders)

    @property
    def signs_out_at(self) -> float:
        claim = self.identity.claim
        return self.silent_at if claim and not claim.witnesses else math.inf

    def stay_open(self, until: float, **counts: int) -> None:
        self.counts.update(counts)
        self.times_out_at = max(until, self.absorbed_until)

    def touched(self, now: float, on_control: bool) -> None:
        self.conversation = self.conversation.touched(now)
        self.presence.touched(now)
        self.silent_at = now + SIGNED_IN_S
        if on_control:
            self.leave_alone_until(now + TAPPING_S)

    def shown(self, showing: Showing, now: float) -> None:
        self.showing = showing
        if showing.occupies or showing.picture or showing.link:
            self.leave_alone_until(now + (READING_S if showing.occupies else LOOKING_S))

    def exchanged(self, now: float) -> None:
        """They are given time to copy a code, which on the screen opens the record anyway."""
        self.silent_at = now + (READING_S if self.showing.code else SIGNED_IN_S)

    def leave_alone_until(self, moment: float) -> None:
        self.absorbed_until = max(self.absorbed_until, moment)

    def allows(self, opener: Aside, now: float) -> bool:
        """A first touch is still greeted. What Usher raises may be personal, so doubt stops it."""
        if self.identity.claim and self.identity.claim.is_in_doubt:
            return False
        return opener.motive is Motive.GREETING or now >= self.absorbed_until

    def withdraw_actions(self) -> None:
        self.cards.cancel()
        self.pulses.cancel()


def counted(decision: Decision, gap_ms: int | None) -> dict[str, int]:
    """What one turn adds to the day's counts."""
    counts = {"turns": 1, "declined": int(decision.declined)}
    if decision.move is Move.DECLINE:
        counts["unanswered"] = 1
    elif decision.move is Move.INFORM and decision.sources:
        counts["answered"] = 1
    if gap_ms is not None:
        counts |= {"gaps": 1, "gap_ms": gap_ms}
    return counts
