"""Puts a reply that was decided in Usher's own language into the visitor's.

No model runs here. Each sentence is a fixed line, a template, or a translation that was made and
checked beforehand. What is none of these is said as it stands, after a line that says why.
"""

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.language.phrases import Phrasebook
from firmware_app.contracts.language.stated import Stated
from firmware_app.contracts.response import FinalResponse, Origin, Showing
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.contracts.translations import Translated
from firmware_app.language import language, phrasebooks

# Lines about the staff that have a plain one in a phrasebook's news.
_NEWS = ("alerted", "sent", "unseen", "seen", "answer", "not_sent")


class Interpreter:
    def __init__(self, domain: Partner, settings: Settings) -> None:
        self._domain, spoken = domain, settings.languages.also
        self._written: dict[str, dict[str, str]] = {
            code: _written(phrasebooks[code], settings, spoken) for code in spoken
        }

    async def in_each(self, texts: Collection[str]) -> dict[str, dict[str, str]]:
        return {code: await self._translated(code, texts) for code in self._written}

    async def _translated(self, code: str, texts: Collection[str]) -> dict[str, str]:
        """Those of the venue's words that have a good translation."""
        found = Translated()
        with contextlib.suppress(GoalFailed):  # they are then said as they stand
            found = await self._domain.ask(
                "translated", Translated, dialogue_id="", language=code, texts=list(texts)
            )
        fixed = {text: phrasebooks[code].fixed(text) for text in texts}
        return {**found.texts, **{text: theirs for text, theirs in fixed.items() if theirs}}

    async def finish(self, response: FinalResponse) -> None:
        """Adds to the response what has been drafted for it."""
        drafted, response.drafted = response.drafted, []
        if not drafted:
            return
        book, showing = phrasebooks[response.language], response.showing
        stated = {each.text: each for each in response.stated}
        known = {*self._written[book.code], *stated, *_asking(showing.choices)}
        units = [(unit, origin) for text, origin in drafted for unit in _units(text, known, book)]
        needed = {showing.place, *showing.choices, *(unit for unit, _ in units)}
        for each in response.stated:
            needed |= {each.name, each.where, *(u for t in each.then for u in _sentences(t))}
        stored = await self._translated(book.code, needed - {""})
        labels = [stored.get(label, label) for label in showing.choices]
        asking = {
            own: book.line(key, labels=labels) for own, key in _asking(showing.choices).items()
        }
        written = {**self._written[book.code], **asking}
        originals, is_excused = [], False
        for unit, origin in units:
            for own, theirs in _parts(unit, stated, written, stored, book):
                if not (theirs or is_excused):
                    _add(response, book, book.line("untranslated"), Origin.PUBLIC)
                    is_excused = True
                if theirs:
                    _add(response, book, theirs, origin)
                else:
                    for clause in language.text.split_clauses(own):
                        response.add(clause, origin)
                if theirs not in ("", own) and own and not (own in written or book.fixed(own)):
                    originals.append(own)
            response.note_meaning(unit)
        response.showing = _shown(showing, book, {**stored, **written}, originals)


def _parts(
    unit: str,
    stated: Mapping[str, Stated],
    written: Mapping[str, str],
    stored: Mapping[str, str],
    book: Phrasebook,
) -> Iterator[tuple[str, str]]:
    """Each stretch of it with its words in their language, or with "" if there are none."""
    if found := stated.get(unit):
        if said := book.stated(found, stored):
            yield "", said
        others = {text: each for text, each in stated.items() if text != unit}
        for following in (u for text in found.then for u in _units(text, others.keys(), book)):
            yield from _parts(following, others, written, stored, book)
    else:
        yield unit, written.get(unit) or stored.get(unit, "")


def _add(response: FinalResponse, book: Phrasebook, text: str, origin: Origin) -> None:
    response.foreign[text] = book.code
    for sentence in book.split_sentences(text):
        response.add(sentence, origin)


def _units(text: str, known: Collection[str], book: Phrasebook) -> Iterator[str]:
    """Its sentences, but for the longest runs of them that are known as a whole."""
    sentences = _sentences(text)
    while sentences:
        runs = (" ".join(sentences[:count]) for count in range(len(sentences), 1, -1))
        unit = next((run for run in runs if run in known or book.fixed(run)), sentences[0])
        yield unit
        sentences = _sentences(" ".join(sentences).removeprefix(unit))


def _sentences(text: str) -> list[str]:
    return language.text.split_sentences(text)


def _asking(labels: Sequence[str]) -> dict[str, str]:
    """The questions that put these choices, each with its key in a phrasebook."""
    if not labels:
        return {}
    offer = language.line("answers.offer", lead="", labels=labels).strip()
    return {offer: "topics", language.line("answers.which", names=labels): "which"}


def _shown(
    showing: Showing, book: Phrasebook, known: Mapping[str, str], originals: Sequence[str]
) -> Showing:
    notice = " ".join(known.get(each, each) for each in _sentences(showing.notice))
    named = tuple((own, known[own]) for own in (showing.place, *showing.choices) if own in known)
    original = book.line("original", text=" ".join(originals)) if originals else ""
    return replace(showing, notice=notice, named=named, original=original or showing.original)


def _written(book: Phrasebook, settings: Settings, spoken: Sequence[str]) -> dict[str, str]:
    """The lines that depend on the settings, and so are not among a phrasebook's fixed ones."""
    persona, keep_days = settings.persona, settings.social.keep_days
    known = {language.character.speaks(spoken): book.speaks([language.code, *spoken], only=False)}
    for kind in LINE_KINDS:
        if kind not in persona.lines and (theirs := book.talk(kind, persona.name)):
            for number, line in enumerate(language.character.lines(persona, kind)):
                known[line] = theirs[number % len(theirs)]
    for by_voice in (True, False):
        own = _sentences(language.identity.consent(by_voice, keep_days))
        known |= zip(own, book.consent(by_voice, keep_days), strict=True)
    known |= {language.line(f"staff.lead_ins.{key}"): book.line(f"news.{key}") for key in _NEWS}
    return known | _directions(book)


def _directions(book: Phrasebook) -> dict[str, str]:
    ways = zip(language.lines("answers.directions"), language.lines("screen.ways"), strict=True)
    return {
        language.line("answers.direction", way=way): book.line(
            "direction", way=book.fixed(sign)[0].lower() + book.fixed(sign)[1:]
        )
        for way, sign in ways
    }
