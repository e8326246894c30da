"""Tells whether Usher's words call for a plain yes or no."""

import re

from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.words import plain

_POLAR = re.compile(
    r"(?:(?:and|so|but|oh|well) )*"
    r"(?:am|is|are|was|were|do|does|did|have|has|can|could|may|shall|should|will|would)(?:n't)? "
    r"(?:i|you|your|we|it|that|this|there|they|he|she|the)\b"
)
# Polar in form only: these want a question, a choice or more words.
_WANTS_MORE = re.compile(r"\b(?:or|anything|something else|help)\b|^(?:can|could|will) you ")


def ends_in_yes_or_no(reply: str) -> bool:
    if not reply.endswith("?"):
        return False
    question = split_sentences(reply)[-1]
    # "By the way, did you enjoy it?", but not "What is it, do you think?"
    lead, _, rest = question.partition(", ")
    asked = [plain(question)] + [plain(rest)] * (not re.search(r"\b(?:wh|how\b)", lead.lower()))
    return any(_POLAR.match(each) and not _WANTS_MORE.search(each) for each in asked)
