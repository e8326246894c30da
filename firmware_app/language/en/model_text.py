"""What the fitted text models are shown. A change here needs them fitted again: see training/."""

from pathlib import PurePath

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.language.model_text import runs_on
from firmware_app.language.en.text import plain

# The time that a model takes grows with the length of what it reads.
QUESTION_WORDS, EARLIER_WORDS = 50, 24
HEADING_WORDS, BEFORE_WORDS, PASSAGE_WORDS = 12, 18, 60
ENDING_WORDS = 16
_STEP_FREE = "Wheelchair access without stairs"


def question(words: str, earlier: str = "") -> str:
    """The visitor's own words. Of a long speech it keeps the end, where the question usually is."""
    words = _last(words, QUESTION_WORDS)
    return f"Earlier: {_last(earlier, EARLIER_WORDS)} Now: {words}" if earlier else words


def for_intents(words: str) -> str:
    """Without punctuation, which a recogniser only guesses at."""
    return _last(plain(words), QUESTION_WORDS)


def for_endings(words: str) -> str:
    """One mark always follows, so that the model can tell which word is the last."""
    return f"{_last(plain(words), ENDING_WORDS)} ."


def own_statement(statement: str) -> str:
    """For the intent model, which must not take the character's words for a visitor's."""
    return f"backstory: {for_intents(statement)}"


def own_note(statement: str) -> str:
    """A statement of the character's, as the ranker and the judge read it."""
    return f"Section: About me Note: {statement}"


def question_note(asked: str) -> str:
    """A question with no answer yet, for the judge to hold another against."""
    return f"Section: {asked} Note: {asked}"


def for_concerns(words: str) -> list[str]:
    """All of a long speech, in parts that overlap, since an emergency may be anywhere in it."""
    said = plain(words).split()
    starts = range(0, max(1, len(said) - QUESTION_WORDS // 2), QUESTION_WORDS // 2)
    return [" ".join(said[start : start + QUESTION_WORDS]) for start in starts]


def indexed(passage: Passage, place: Place | None) -> str:
    """What a passage is searched by. `place` is its subject, if that is a place."""
    if passage.question:
        return f"{passage.question} {passage.text}"
    return f"{_section(passage, place)}: {passage.text}"


def note(passage: Passage, place: Place | None, before: Passage | None) -> str:
    """What the ranker and the judge read. `before` is the passage that precedes it."""
    text = " ".join(passage.text.split()[:PASSAGE_WORDS])
    parts = [f"Section: {passage.question or _section(passage, place)}"]
    if before and runs_on(before, passage) and before.text not in passage.text:
        parts.append(f"Before: {_last(before.text, BEFORE_WORDS)}")
    return " ".join([*parts, f"Note: {text}"])


def for_the_judge(asked: str, noted: str) -> str:
    return f"Visitor: {asked} {noted} Does the note answer the visitor?"


def _section(passage: Passage, place: Place | None) -> str:
    headings = passage.heading.split(" > ")
    title = headings[0] or PurePath(passage.document).stem.replace("_", " ")
    parts = [_last(", ".join(dict.fromkeys(filter(None, [title, *headings[-2:]]))), HEADING_WORDS)]
    if passage.kind is Kind.ROUTE:
        parts.append(_STEP_FREE)
    if place and passage.kind is not Kind.AFFORDANCE:
        parts += [*place.aliases, place.object_class]
    return ", ".join(filter(None, parts))


def _last(text: str, count: int) -> str:
    return " ".join(text.split()[-count:])
