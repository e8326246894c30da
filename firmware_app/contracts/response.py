"""The Final Response, on its way from reasoning to formation."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from firmware_app.contracts.actions import Action
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.escalation import Matter
from firmware_app.contracts.extras import Extra, Quiz
from firmware_app.contracts.language.stated import Stated
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.talk import TalkKind


class Move(StrEnum):
    """What a reply is doing, which colours how it is delivered."""

    INFORM = "inform"
    DECLINE = "decline"
    ASK_WHICH = "ask_which"
    OFF_TOPIC = "off_topic"  # it does not know, and nobody at the venue would be expected to
    GREET = "greet"
    CHAT = "chat"
    JOKE = "joke"
    TAKE_INTEREST = "take_interest"
    MARVEL = "marvel"
    CONSOLE = "console"
    GUESS = "guess"  # general knowledge, from the language model
    REFUSE = "refuse"
    ALERT = "alert"
    ASK_AGAIN = "ask_again"
    APOLOGISE = "apologise"
    REPEAT = "repeat"
    CALL_STAFF = "call_staff"  # by the button


class Motive(StrEnum):
    """Why Usher raises something unasked. The first four are its drives."""

    CURIOSITY = "curiosity"
    COMPETENCE = "competence"
    AFFILIATION = "affiliation"
    AUTONOMY = "autonomy"
    OPERATOR = "operator"
    FOLLOW_UP = "follow_up"
    GREETING = "greeting"
    OFFER = "offer"


@dataclass(frozen=True)
class Aside:
    """Something that Usher raises, after a reply or to open a conversation."""

    text: str  # said if none of the extras is found; it may then be empty
    motive: Motive
    extras: tuple[Extra, ...] = ()  # what the venue's files are to supply, in order of preference


class Adjustment(StrEnum):
    """A change to the voice that a visitor has asked for. It lasts for their visit."""

    SLOWER = "slower"
    FASTER = "faster"
    LOUDER = "louder"
    QUIETER = "quieter"


class Origin(StrEnum):
    """Where a clause came from, which decides how much of it may outlast the visit."""

    PUBLIC = "public"  # the venue's words, or a fixed phrase
    FREE = "free"  # written for this visitor, so it may echo them
    PERSONAL = "personal"  # from what is known about them


class Trust(Enum):
    """How sure it is that a turn is the identified visitor's."""

    NONE = auto()  # nobody is identified
    DOUBTED = auto()  # it is answered as a stranger's, and is not remembered
    LIKELY = auto()  # enough to remember what is said, and to talk to them as someone known
    PROVED = auto()  # enough to read out their record, or to erase it


@dataclass(frozen=True)
class Clause:
    text: str  # as captioned
    spoken: str  # as given to the voice


@dataclass(frozen=True)
class Showing:
    """What goes with a reply besides its words, from when it begins until the next."""

    place: str = ""  # the one being described
    degrees: float | None = None  # where that lies: 0 is straight ahead, and positive the right
    picture: str = ""  # relative to the data folder
    link: str = ""  # for a QR code
    notice: str = ""  # to be read in full, such as the wording of a consent
    code: str = ""  # for the visitor to keep; never spoken or logged
    yes_or_no: bool = False
    keypad: bool = False  # a code is wanted
    keyboard: bool = False  # a typed answer is wanted
    choices: tuple[str, ...] = ()  # the labels of what is offered
    to_copy: tuple[str, ...] = ()  # the passwords, telephone numbers and addresses in the reply
    named: tuple[tuple[str, str], ...] = ()  # the place and each choice, and its translation
    original: str = ""  # the words that the reply translates, marked as such

    @property
    def occupies(self) -> bool:
        """The visitor has something to read or to enter, and should be left to it."""
        return bool(self.notice or self.code or self.keypad)


@dataclass(frozen=True)
class Offer:
    label: str
    answer: "Scripted"  # what choosing it gives


@dataclass(frozen=True)
class Scripted:
    """A reply whose words are settled without the language model."""

    text: str
    move: Move
    sources: tuple[Passage, ...] = ()
    unanswered: str = ""  # a question for the operator's list
    to_abuse: bool = False
    off_record: bool = False
    showing: Showing = Showing()
    origin: Origin = Origin.PUBLIC
    wish: Action | None = None  # what the visitor asks to have done
    report: Matter | None = None  # what they have told, that the staff should hear
    asked: Question | None = None  # what was looked up for it
    offers: tuple[Offer, ...] = ()
    quiz: Quiz | None = None
    adjustment: Adjustment | None = None
    talk: TalkKind = TalkKind.OPEN  # the kind of small talk that it is a written reply to
    solution: str = ""  # of the riddle that it asks
    stated: tuple[Stated, ...] = ()  # those of its sentences that rest on typed values


@dataclass(frozen=True)
class Decision:
    declined: bool
    sources: tuple[Passage, ...]
    sections: dict[str, str]
    off_record: bool = False  # kept out of the history, where the model would read it
    move: Move = Move.CHAT
    topic: str = ""  # of the fact told
    abusive: bool = False  # the visitor was
    aside: Aside | None = None
    wish: Action | None = None  # control has the visitor told what comes of it
    report: Matter | None = None  # likewise
    offers: tuple[Offer, ...] = ()
    by_staff: bool = False  # the words are theirs

    def described(self) -> dict[str, object]:
        """As other programs are given it."""
        return {
            "declined": self.declined,
            "sources": [
                {"document": each.document, "heading": each.heading, "text": each.text}
                for each in self.sources
            ],
            "offered": [{"label": each.label, "text": each.answer.text} for each in self.offers],
        }


@dataclass(frozen=True)
class Reply:
    """A finished turn."""

    text: str
    spoken: str
    decision: Decision
    subject: str | None
    interrupted: bool = False
    alert: Matter | None = None  # what this turn raised for the staff
    language: str = "en"
    original: str = ""  # as the screen shows it, if any of the reply is a translation
    meaning: str = ""  # its text in Usher's own language

    def described(self) -> dict[str, object]:
        said = {"text": self.text, "spoken": self.spoken, "alert": self.alert}
        said |= {"language": self.language} | ({"original": self.original} if self.original else {})
        return said | self.decision.described()


class FinalResponse:
    """Only reasoning writes it, while formation is speaking its first clause.

    Control decides whether it is heard, and formation reports its progress. Dialogue thread only.
    """

    def __init__(self, initiated: bool = False) -> None:
        self.initiated = initiated  # nobody asked for it
        self.awaited_since: float | None = None  # when a visitor asked for it
        self.held = False  # formation gets none of it until it is released
        self._waiting: asyncio.Queue[str | None] = asyncio.Queue()
        self._is_closed = False
        self.trust = Trust.NONE  # in who spoke; it is known once the response is committed
        self.added: list[tuple[str, Origin]] = []
        self.language = ""  # the visitor's, if it is not Usher's own
        self.foreign: dict[str, str] = {}  # the lines in another language, each with its code
        # In a language that is turned on, words are drafted in Usher's own and then put into it.
        self.is_interpreted = False
        self.drafted: list[tuple[str, Origin]] = []
        self.stated: tuple[Stated, ...] = ()
        self._meanings: list[tuple[int, str]] = []  # each ends with so many clauses added
        self.showing = Showing()  # set before the first clause is added
        self.adjustment: Adjustment | None = None  # likewise
        self.may_show_place = False  # that is an action, which control must first permit
        self.leaves_screen = False  # what the reply before it showed is still wanted
        self.opened = asyncio.Event()  # by its first clause
        self.committed = asyncio.Event()  # until then it is a guess, to be neither heard nor kept
        self.played: list[Clause] = []  # formation's progress, which outlives a cancelled goal
        self.stalled = asyncio.Event()  # formation has waited too long for the model

    def add(self, clause: str, origin: Origin = Origin.FREE) -> None:
        if not self._is_closed:
            self.added.append((clause, origin))
            if not self.held:
                self.opened.set()
                self._waiting.put_nowait(clause)

    def note_meaning(self, text: str) -> None:
        """In Usher's own language, of the clauses added since the last."""
        self._meanings.append((len(self.added), text))

    def discard(self) -> None:
        """While it is held."""
        self.added, self._meanings, self.showing = [], [], Showing()

    def release(self) -> None:
        if self.held:
            waiting, self.added, self.held = self.added, [], False
            for clause, origin in waiting:
                self.add(clause, origin)

    def close(self) -> None:
        self._is_closed = True
        self._waiting.put_nowait(None)

    async def __aiter__(self) -> AsyncIterator[str]:
        while (clause := await self._waiting.get()) is not None:
            yield clause

    def language_of(self, clause: str) -> str:
        """Its code, or "" for Usher's own."""
        return next((code for line, code in self.foreign.items() if clause in line), "")

    @property
    def first_language(self) -> str:
        return self.language_of(self.played[0].text) if self.played else ""

    @property
    def text(self) -> str:
        return " ".join(clause for clause, _ in self.added)

    @property
    def meaning(self) -> str:
        """Its text in Usher's own language."""
        return " ".join(text for _, text in self._meanings) if self._meanings else self.text

    @property
    def played_meaning(self) -> str:
        """Likewise, of what was played. Half a sentence has none."""
        if not self._meanings:
            return self.played_text
        pairs = zip(self.played, self.added, strict=False)
        whole = sum(played.text == added for played, (added, _) in pairs)
        return " ".join(text for count, text in self._meanings if count <= whole)

    @property
    def begun(self) -> bool:
        return bool(self.added)

    @property
    def visible(self) -> Showing:
        if self.may_show_place:
            return self.showing
        return replace(self.showing, place="", degrees=None, picture="", link="")

    @property
    def played_text(self) -> str:
        return " ".join(clause.text for clause in self.played)
