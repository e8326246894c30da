"""Announcements that wait for the floor."""

from firmware_app.contracts.escalation import Announcement, News
from firmware_app.modules.control.cues import Cues, Wake

MOST_WAITING = 20
_CUTS_IN = (News.WORDS, News.REPLY)
_PROGRESS = (News.UNSEEN, News.SEEN)


class Outbox:
    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self.waiting: list[Announcement] = []

    @property
    def is_urgent(self) -> bool:
        return any(each.news in _CUTS_IN for each in self.waiting)

    def add(self, new: Announcement) -> None:
        """Older news of the same escalation would no longer be true."""
        current = (e for e in self.waiting if e.news not in _PROGRESS or e.number != new.number)
        self.waiting = sorted([*current, new], key=lambda each: each.news not in _CUTS_IN)
        self._cues.add(Wake())

    def take(self, only_calls: bool) -> Announcement | None:
        """The next one. News of a call for staff is given even while Usher is paused."""
        due = next((each for each in self.waiting if each.number or not only_calls), None)
        if due:
            self.waiting.remove(due)
        return due

    def drop_the_visitors(self) -> None:
        self.waiting = [each for each in self.waiting if each.news is News.WORDS]

    def drop_the_urgent(self) -> None:
        self.waiting = [each for each in self.waiting if each.news not in _CUTS_IN]
