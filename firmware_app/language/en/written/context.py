"""What the headings above a sentence or a table say about it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.dates import Calendar, Dates, UnknownOrder, WrongDate
from firmware_app.language.en.written.grammar import (
    first_word,
    head_noun,
    is_half_bracketed,
    sentence,
    singulars,
    tokens,
)
from firmware_app.language.en.written.schedule import Piece, Token, pieces_of, scan
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.weekdays import Days

_HOURS_WORDS = words("hour time opening open closing closure closed")
_PRICE_WORDS = words("price pricing cost fee charge rate tariff list")
_GENERAL = words("""a and about at before contact contacting detail direction during essential fact
    faq find finding for general getting glance good guide here how info information introduction
    key know leaflet more normal note of on other our overview plan planning practical quick
    regular service standard the thing to us useful usual visit visitor way we we're are welcome
    what when where you your facility amenity come frequently asked question handbook around
    business public else everything""")
_RULES = words("""rule policy regulation conduct etiquette bylaw byelaw prohibited restriction
    guideline don't banned forbidden""")
_EVENTS = words("""event programme program timetable schedule agenda calendar class activity
    workshop session tour talk diary weekly lecture concert screening performance""")
_PLACING = words("opposite near next behind beside")  # a line of an address names no owner
_MENU_LINE = re.compile(r"(?:\.{3}|…) ?[£$€]\d|\w market price$", re.I)
_ONE_OFF = words("conference festival summit agenda congress symposium convention expo this")
# Words that limit when something holds, in a way that a calendar cannot follow.
LIMITING = words("""summer winter spring autumn fall term term-time semester holiday vacation
    christmas easter ramadan peak off-peak season seasonal exam festive""")
CAVEATS = LIMITING | words("""cancelled canceled postponed except excluding alternate month monthly
    fortnight fortnightly other appointment tbc tba permitting""")


def fact(
    text: str, kind: Kind = Kind.TEXT, subject: str = "", when: list[When] | None = None
) -> Passage:
    """A passage that does not yet know its place in the document."""
    return Passage("", "", sentence(text), kind, subject, when=tuple(when or ()))


def bare(heading: str) -> str:
    """Without its numbering, its brackets and its closing colon."""
    heading = re.sub(r"^\d+(?:\.\d+)*[.)] |^\d+(?:\.\d+)+ |\s*\(.*?\)", "", heading)
    return re.sub(r"^(?:welcome to|about) (?!us\b)", "", heading, flags=re.I).strip(" :")


@dataclass(frozen=True)
class Context:
    calendar: Calendar
    headings: tuple[str, ...] = ()  # outermost first
    title: str = ""  # the heading that the document opens with
    file_name: str = ""
    left_out: list[LeftOut] = field(default_factory=list, compare=False)  # one for the whole file
    is_astray: bool = False  # the nearest heading's section may have ended

    def read(self, at: str, what: str, rule: Callable[[], list[Passage]]) -> list[Passage]:
        """The facts of one line or row. If the rule finds a fault or no fact, that is noted."""
        try:
            if told := rule():
                return told
            why = "it gives no fact that can be said"
        except UnknownOrder as error:
            raise UsherError(f"in {at}, {error}" if at else str(error)) from error
        except UsherError as error:
            why = re.sub(r"\. ([A-Z])(?=[^.]*$)", lambda m: f"; {m[1].lower()}", str(error)[:-1])
        self.left_out.append(LeftOut(at, what, why))
        return []

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @cached_property
    def words(self) -> set[str]:
        return singulars(" ".join(self.headings) or self.file_name)

    @cached_property
    def near_words(self) -> set[str]:
        """Of the headings below the title, which speaks for too much, unless it is alone."""
        return singulars(" ".join(h for h in self.headings if h != self.title)) or self.words

    @property
    def is_hours(self) -> bool:
        return bool(self.near_words & (_HOURS_WORDS - {"time"})) or self.is_visiting

    @property
    def is_visiting(self) -> bool:
        """A ward's visiting hours are not when it is open."""
        return "visiting" in self.near_words and bool(self.near_words & {"hour", "time"})

    @property
    def is_closures(self) -> bool:
        found = singulars(self.heading or self.file_name)
        return bool(found & {"closure", "closed"}) and not found & {"open", "opening", "hour"}

    @property
    def is_prices(self) -> bool:
        return bool(self.near_words & (_PRICE_WORDS - {"list"} | {"ticket", "admission", "fare"}))

    @property
    def is_rules(self) -> bool:
        return bool(self.near_words & _RULES)

    @property
    def is_events(self) -> bool:
        return bool(self.near_words & _EVENTS) or {"what", "on"} <= self.near_words

    @property
    def is_one_off(self) -> bool:
        """Whether "Monday" is one particular Monday."""
        return bool(self.words & _ONE_OFF) and "weekly" not in self.words

    @cached_property
    def topic(self) -> str:
        """The thing that the nearest heading names, if it names one."""
        name = bare(self.heading)
        if not 0 < len(name.split()) <= 6 or re.search(r"[?!:]", name) or is_sentence(name):
            return ""
        general = singulars(name) <= _GENERAL | _HOURS_WORDS | _PRICE_WORDS | _RULES | _EVENTS
        doing = re.match(r"\w+ing (?:the|a|your|our|to|in|at|with|here|there)\b", name, re.I)
        is_guide = self.heading == self.title and singulars(name) & (
            _GENERAL - {"the", "of", "and"}
        )
        return "" if general or doing or is_guide or is_command(name) or self.when else name

    @property
    def is_under_entry(self) -> bool:
        """Whether the nearest heading is only a line of a menu, and owns no other's price."""
        return is_half_bracketed(self.heading) or bool(_MENU_LINE.search(self.heading))

    @cached_property
    def owner(self) -> str:
        """What the hours or prices here belong to; nothing means the whole venue."""
        for heading in reversed(self.headings):
            is_name = not ("?" in heading or is_command(heading) or is_sentence(heading))
            is_name &= first_word(heading) not in _PLACING
            name = self.without_when(heading) if is_name else ""
            is_part = head_noun(name) in nouns.FACILITIES
            if name and not self.is_venue(name) and (is_part or heading != self.title):
                return name
        named = [word for word in tokens(self.file_name) if word in nouns.FACILITIES]
        return named[0] if named and not self.headings else ""

    def asked_about(self, question: str) -> "Context":
        """In the answer to "When is the shop open?", "we" is the shop."""
        named = re.search(
            r"\b(?:the|your) ((?:[\w-]+ ){0,2}?[\w-]+?)(?: open| clos| hours|['’]s|\?)", question
        )
        return replace(self, headings=(*self.headings, named[1])) if named else self

    def without_when(self, label: str) -> str:
        """What is left of "Pool opening hours (summer)": "Pool"."""
        text = bare(label)
        for token in reversed(self._scan(text)):
            if not isinstance(token.value, str):
                text = text[: token.start] + text[token.end :]
        empty = _GENERAL | _HOURS_WORDS | _PRICE_WORDS | LIMITING | words("ticket admission from")
        kept = text.replace("&", "and").split()
        if singulars(text) <= empty | words("bank school high low day"):
            return ""
        while singulars(kept[-1]) <= empty - {"service", "facility"}:
            kept.pop()
        while singulars(kept[0]) <= _HOURS_WORDS | _PRICE_WORDS | LIMITING | {"for", "of", "at"}:
            kept.pop(0)
        return " ".join(kept).strip(" ,:–—-").removesuffix("'s")

    def is_venue(self, name: str) -> bool:
        found, noun, title = (
            singulars(name) - {"the", "our"},
            head_noun(name),
            singulars(self.title),
        )
        if found - {"main"} <= nouns.WHOLE_VENUE:
            return True
        if noun in nouns.FACILITIES:
            return False
        if found <= title and (noun in nouns.VENUES or name.split()[-1].istitle()):
            return not found & (nouns.UNCOUNTED | _GENERAL | {"visiting"})
        if noun not in nouns.VENUES or title & nouns.VENUES or "car" in found:
            return False
        # With no title to go by, "the library" is the venue unless it has a section to itself.
        headed = any(
            noun in singulars(h) and not singulars(h) & _HOURS_WORDS for h in self.headings
        )
        return not headed and (len(found) == 1 or self.is_hours)

    @cached_property
    def when(self) -> list[Piece]:
        """The day or the season that the nearest such heading names."""
        for heading in reversed(self.headings):
            found = pieces_of(self._scan(heading)) if "?" not in heading else []
            pieces: list[Piece] = [piece for piece in found if isinstance(piece, Dates | Days)]
            # "Updated 3 May" is not when anything happens.
            if pieces and not singulars(heading) & words(
                "updated revised printed exported issued as"
            ):
                return pieces
        return []

    @cached_property
    def limit(self) -> str:
        """A heading such as "Winter hours", which limits what follows without giving dates."""
        limited = [h for h in self.headings if singulars(h) & LIMITING and "?" not in h]
        limited = [h for h in limited if "terms" not in tokens(h) and "!" not in h]
        named = [h for h in limited if not self.without_when(h) or singulars(h) & _HOURS_WORDS]
        return bare(named[-1]) if named and not self.when else ""

    def _scan(self, text: str) -> list[Token]:
        try:
            return scan(text, self.calendar)
        except WrongDate:
            return []
