"""One visit: who is at the kiosk, and all that it gathers. It is dropped whole when it ends."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass, field

from firmware_app.contracts.escalation import Escalation
from firmware_app.contracts.identity import Identity
from firmware_app.contracts.response import Aside, Decision, Motive, Move, Showing
from firmware_app.contracts.scene import Arrived, CameraLost, Conversation, Departed
from firmware_app.contracts.speech import Samples
from firmware_app.modules.control.cues import Outbox
from firmware_app.modules.control.tasks import BackgroundTasks

# How long a visit waits for a lost face, on top of sight's own hold.
GRACE_S, LOOKING_GRACE_S = 3.0, 6.0
QUIET_S = 15.0  # after this, a visit whose people are not seen gives way to a newcomer
UNSEEN_S = 15.0  # for this long, someone unseen at the screen keeps it open when others leave
ARRIVING_S = 3.0  # a touch or a word so shortly before an arrival was theirs
NEVER = math.inf

TAPPING_S = 8.0  # a slow typist's search for the next key
LOOKING_S = 30.0  # at a map, or for a phone to scan with
READING_S = 60.0  # a notice, or finding a pen for a code
SIGNED_IN_S = 20.0  # of silence, after which someone who is not seen may have gone


@dataclass(frozen=True)
class Circumstances:
    is_busy: bool = False  # with a turn
    is_known: bool = False  # the visitor is identified, so nobody may take their visit over
    has_pointed: bool = False  # the last reply sent them to look at a place
    known_track: int | None = None  # the identified visitor's face


class Presence:
    """Whose visit this is, and when it is over. No I/O: times are given."""

    def __init__(self) -> None:
        self.present: set[int] = set()  # those who have arrived
        self.ends_at = NEVER  # when the visit is over for want of its people
        self._hosts: set[int] = set()  # those who have talked with Usher in it
        self._gone: set[int] = set()
        self._welcomed: set[int] = set()
        self._active_at = self._unseen_at = -math.inf
        self._is_sealed = False  # an identified visitor has left it

    @property
    def is_deserted(self) -> bool:
        return self.ends_at != NEVER

    @property
    def is_attended(self) -> bool:
        """The visit's people are in view."""
        return bool(self._hosts & self.present if self._hosts else self.present)

    def notice(self, cue: Arrived | Departed | CameraLost, now: float, how: Circumstances) -> None:
        match cue:
            case Arrived(track):
                self._arrive(track, now, how)
            case Departed(track) if track in self.present:
                self._depart(track, now, how)
            case CameraLost():
                if self.present:
                    self._active_at = now
                self.present, self._hosts, self._welcomed = set(), set(), set()

    def touched(self, now: float) -> None:
        if self.present:
            self._keep_open(now, self._hosts & self.present or self.present)
        else:
            self.spoken_to(None, now)

    def spoken_to(self, track: int | None, now: float) -> None:
        """Last words over a shoulder do not reopen the visit."""
        if track is None:
            self._unseen_at = now
        if track not in self._gone:
            self._keep_open(now, set() if track is None else {track})

    def replied(self, now: float, greeted: bool) -> None:
        self._active_at = now
        if greeted:
            self._welcomed |= self.present

    def welcome(self, now: float) -> bool:
        """For when no visit is open: whether anyone is there who has not had one."""
        if is_new := bool(self.present - self._welcomed):
            self._welcomed |= self.present
            self._active_at = now
        return is_new

    def for_next_visit(self) -> "Presence":
        """Those in view stay so, and are not welcomed twice."""
        following = Presence()
        following.present, following._welcomed = set(self.present), set(self._welcomed)
        following._active_at = self._active_at
        return following

    def _keep_open(self, now: float, tracks: set[int]) -> None:
        if self._is_sealed:
            return
        self.ends_at, self._active_at = NEVER, now
        self._hosts |= tracks
        self._welcomed |= tracks & self.present

    def _arrive(self, track: int, now: float, how: Circumstances) -> None:
        self.present.add(track)
        is_theirs = now - self._unseen_at < ARRIVING_S
        if is_theirs:
            self._unseen_at = -math.inf
        if now >= self.ends_at:
            return
        if is_theirs or track in self._hosts:
            self._keep_open(now, {track})
        elif self.is_deserted:  # most likely they had only turned round
            self._keep_open(now, {track} if self._hosts else set())
            self._welcomed.add(track)
        elif not (how.is_busy or self._hosts & self.present) and now - self._active_at >= QUIET_S:
            self.ends_at = now

    def _depart(self, track: int, now: float, how: Circumstances) -> None:
        self.present.remove(track)
        self._welcomed.discard(track)
        remaining = self._hosts & self.present if track in self._hosts else self.present
        if track in self._hosts:
            self._gone.add(track)
        is_theirs = how.is_known and track == how.known_track
        if is_theirs or (not remaining and now - self._unseen_at >= UNSEEN_S):
            self._is_sealed = how.is_known
            grace_s = LOOKING_GRACE_S if how.has_pointed else GRACE_S
            self.ends_at = min(self.ends_at, now + (0 if how.is_known else grace_s))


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
    times_garbled: int  # in a row, counting this one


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
    language: str = ""  # of the visitor's last words, if it was not Usher's own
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
        if showing.occupies or showing.picture or showing.link or showing.to_copy:
            self.leave_alone_until(now + (READING_S if showing.occupies else LOOKING_S))

    def exchanged(self, now: float) -> None:
        """They are given time to copy a code, which on the screen opens the record anyway."""
        self.silent_at = now + (READING_S if self.showing.code else SIGNED_IN_S)

    def leave_alone_until(self, moment: float) -> None:
        self.absorbed_until = max(self.absorbed_until, moment)

    def allows(self, opener: Aside, now: float) -> bool:
        """A first touch is still greeted. What Usher raises may be personal, so doubt stops it."""
        if self.language or (self.identity.claim and self.identity.claim.is_in_doubt):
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
