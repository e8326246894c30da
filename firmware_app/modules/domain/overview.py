"""What this place is, and what follows a passage for someone who wants to hear more."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.knowledge import Fact, Facts, KnowledgeReader
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language import language
from firmware_app.modules.domain.search.catalogue import Catalogue

LIKELY = 0.85
HOLDERS, LOOK_AHEAD = 20, 8  # passages


def with_the_name(found: Facts, catalogue: Catalogue) -> Facts:
    """No sentence may say what the venue is called, but a document's title often does."""
    shelves = sorted(catalogue.shelves, key=lambda shelf: -len(shelf.document.ids))
    titles = (shelf.title for shelf in shelves)
    mentioned = Counter(name for shelf in shelves for name in shelf.names.mentions)
    if not (name := language.venue.venue_name(titles, mentioned)):
        return found
    this_is = Stated(language.line("answers.this_is", venue=name), Saying.THIS_IS, name)
    named = Fact(this_is.text, (), 1.0, stated=(this_is,))
    for best in found.best_first[:1]:
        if best.confidence >= LIKELY:
            text = best.text if name in best.text else f"{named.text} {best.text}"
            named = replace(best, text=text, confidence=1.0, stated=(*best.stated, this_is))
    return Facts((named,))


def what_follows(told: Sequence[str], catalogue: Catalogue, reader: KnowledgeReader) -> Fact | None:
    """The next passage after the last that was told, on its subject and under its heading."""
    holders = reader.passages(
        reader.search(language.text.key_words(told[-1]), HOLDERS) if told else ()
    )
    for number, last in holders.items():
        if last.text == told[-1] and catalogue.shelf_of(number):
            following = catalogue.passages(reader, range(number + 1, number + 1 + LOOK_AHEAD))
            for _, each in sorted(following.items()):
                is_new = not any(each.text in text or text in each.text for text in told)
                if _place_of(each) == _place_of(last) and is_new:
                    return Fact(each.text, (each,), 1.0, each.kind, each.subject)
    return None


def _place_of(passage: Passage) -> tuple[str, str, str]:
    return passage.heading, passage.question, passage.subject
