"""Remarks about a page or an entry, which state no fact of their own."""

import re

_WEB_TALK = re.compile(
    r"\b(?:click(?:ing)?|tap) (?:here|below|(?:on )?(?:the|this) (?:\w+ )?(?:link|image|picture))\b"
    r"|\bclick(?:ing)? (?:on )?the (?:\w+ )?button|\b(?:link|form|button) (?:below|above)\b"
    r"|\bscroll (?:down|up)\b|\b(?:we|site|website) uses? cookies\b|\benable javascript\b"
    r"|(?:^|(?<=[.!?] ))(?:please )?(?:(?:subscribe|sign up|join)\b[\w ]{0,30}"
    r"\b(?:e-?news\w*|newsletters?|mailing list)\b|(?:subscribe(?: now| today)?|(?:read|learn"
    r"|find out) more(?: here)?|share this(?: \w+)?)\W{0,3}$)",
    re.I | re.M,
)
_CALLED_OFF = re.compile(
    r"\W*(?:(?:now|sorry|sadly|(?:this|it)(?: \w+)? (?:is|has been))\W+){0,3}"
    r"(?:cancell?ed|postponed|rescheduled|moved|withdrawn|discontinued|suspended|sold out"
    r"|fully booked|no longer|unavailable|not available|(?:closed|full)\W*$)",
    re.I,
)


def is_web_talk(text: str) -> bool:
    return bool(_WEB_TALK.search(text))


def calls_off(text: str) -> bool:
    return bool(_CALLED_OFF.match(text))
