"""How questions and answers are marked."""

import re

from firmware_app.language.en.written.grammar import tokens

QUESTION_MARK = re.compile(r"(?:Q|Question) ?\d{0,3} ?[:.)–-]\s+|Q:", re.I)
ANSWER_MARK = re.compile(r"(?:A|Ans|Answer) ?\d{0,3} ?[:.)–-]\s+|A:", re.I)
_ASKS = re.compile(
    r"(?:(?:how|what|where|when|why|who|which)(?: \w+)? )?(?:is|are|do|does|can|may|will|should)"
    r" (?:i|we|you|there|my)\b",
    re.I,
)
_REPLY = re.compile(
    r"(?:yes|no|sure|of course|absolutely|certainly|sorry|not yet|sadly not|unfortunately not)"
    r"[.,!]\s*",
    re.I,
)


def is_question(text: str) -> bool:
    return len(tokens(text)) <= 30 and (text.endswith("?") or bool(_ASKS.match(text)))


def split_reply(answer: str) -> tuple[str, str]:
    """A leading yes or no, and the rest."""
    found = _REPLY.match(answer)
    return (found[0].strip(), answer[found.end() :]) if found else ("", answer)
