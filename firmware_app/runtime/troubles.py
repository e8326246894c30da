"""Keeps track of the parts that are not working, and says so once."""

import logging
import threading

log = logging.getLogger(__name__)


class TroubleList:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.current: dict[str, str] = {}  # replaced, never changed, so readers need no lock

    def __call__(self, part: str, message: str | None) -> None:
        with self._lock:
            if self.current.get(part) == message:
                return
            others = {name: text for name, text in self.current.items() if name != part}
            self.current = others | {part: message} if message else others
        log.warning(message or f"Working again: {part}.")

    def headline(self, *parts: str) -> str:
        """The first sentence of each trouble, for visitors. The rest is for the operator."""
        headlines = self.headlines()
        return " · ".join(headlines[part] for part in parts if part in headlines)

    def headlines(self) -> dict[str, str]:
        return {part: text.partition(". ")[0] for part, text in self.current.items()}
