"""How a thread shows that it is getting on with its work."""

import itertools

_beats = itertools.count()  # shared, so that a new thread's beat is never taken for the old one's


class Heartbeat:
    """One thread beats it, and any may read it."""

    def __init__(self) -> None:
        self._beat: int | None = None
        self.abandoned = False  # the thread has been replaced, and must end if it ever wakes

    def beat(self) -> None:
        """A step begins. From now until `rest`, the next beat is expected."""
        self._beat = next(_beats)

    def rest(self) -> None:
        self._beat = None

    def mark(self) -> int | None:
        return self._beat
