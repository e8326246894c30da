"""Finds the place that a house rule keeps every visitor out of, at all times."""

import re

from firmware_app.language.en.text import plain

_VISITORS = r"(?:visitors|guests|customers|you|(?:members of )?the public)"
_GO = r"(?:enter|use|open|go (?:in|into|on|onto|through))"
_BANS = [
    re.compile(pattern)
    for pattern in (
        rf"{_VISITORS} (?:must not|mustn't|may not|cannot|can't) {_GO} (.+)",
        rf"{_VISITORS} (?:are|is) not (?:allowed|permitted) (?:to {_GO}|in|into|on) (.+)",
        rf"(?:please )?(?:do not|don't|never) {_GO} (.+)",
        r"(?:there is )?no (?:public )?(?:entry|access) (?:to|through) (.+)",
        r"(.+) (?:is|are) (?:strictly )?(?:(?:for )?(?:staff|emergencies|emergency)(?: use)? only"
        rf"|off limits|out of bounds|(?:closed|not open) to {_VISITORS})",
        r"(.+) must (?:(?:stay|remain|be kept) (?:closed|shut|locked)|not be (?:used|opened))",
    )
]


def banned_place(sentence: str) -> str:
    """A condition stays in what is returned, so "the lift in a fire" names no place."""
    said = plain(sentence).removesuffix(" at all times").removesuffix(" at any time")
    return next((found[1] for ban in _BANS if (found := ban.fullmatch(said))), "")
