"""An answer about an allergy must speak of it. One about other diets could do real harm."""

import re

from firmware_app.language.en.asking.topics import topic_words
from firmware_app.language.en.words import plain
from firmware_app.language.en.written.grammar import stems

_ALLERGY = re.compile(r"(?P<before>\w+ )?allerg\w*(?: to (?P<after>\w+(?: \w+)?))?")


def is_passed_over(question: str, answer: str) -> bool:
    """Whether the question names an allergy, and the answer neither allergies nor its cause."""
    if not (found := _ALLERGY.search(plain(question))) or _ALLERGY.search(plain(answer)):
        return False
    cause = topic_words(found["after"] or found["before"] or "")
    return not stems(" ".join(cause)) & stems(answer)
