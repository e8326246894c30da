"""Who is at the kiosk, whose visit this is, and when it is over. No I/O: times are given."""

import math
from dataclasses import dataclass

from firmware_app.contracts.scene import Arrived, CameraLost, Departed

# How long a visit waits for a lost face, on top of sight's own hold.
GRACE_S, LOOKING_GRACE_S = 3.0, 6.0
QUIET_S = 15.0  # after this, a visit whose people are not seen gives way to a newcomer
UNSEEN_S = 15.0  # for this long, someone unseen at the screen keeps it open when others leave
ARRIVING_S = 3.0  # a touch or a word so shortly before an arrival was theirs
NEVER = math.inf


@dataclass(frozen=True)
class Circumstances:
    is_busy: bool = False  # with a turn
    is_known: bool = False  # the visitor is identified, so nobody may take their visit over
    has_pointed: bool = False  # the last reply sent them to look at a place
    known_track: int | None = None  # the identified visitor's face


class Presence:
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
