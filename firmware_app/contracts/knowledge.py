"""What Domain Access serves, and what it needs from the store and from its models."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.conduct import ConcernModel, OtherLanguages
from firmware_app.contracts.documents import Correction, Kind, Passage, Relation
from firmware_app.contracts.intents import IntentModel
from firmware_app.contracts.language.stated import Stated

Vectors: TypeAlias = NDArray[np.float32]  # one row for each text, each of length 1
NOTICE = "notice: "  # with a number, the name of a notice. A file's name has an ending


@dataclass(frozen=True)
class Fact:
    text: str  # ready to be spoken
    sources: tuple[Passage, ...]  # none when it comes from the clock
    confidence: float  # the chance that it answers the question
    kind: Kind = Kind.TEXT
    subject: str = ""  # the place, event or priced thing that it is about
    place: str = ""  # the place that the visitor would go to
    about: str = ""  # a place that it tells of, such as by its hours, whether or not they would go
    label: str = ""  # a few words to offer it by
    stated: tuple[Stated, ...] = ()  # those of its sentences that Usher has worked out

    @property
    def is_likely(self) -> bool:
        return self.confidence >= 0.5


@dataclass(frozen=True)
class Facts:
    best_first: tuple[Fact, ...] = ()  # each is a whole answer
    choices: tuple[str, ...] = ()  # the labels of the first few, if they fit the question equally
    nearest: Fact | None = None  # the next event, when nothing is on at the time asked about


@dataclass(frozen=True)
class PlaceLocation:
    """A place. The name is empty if there is no such place."""

    name: str = ""
    object_class: str = ""
    where: str = ""
    step_free_route: str = ""
    picture: str = ""  # relative to the data folder
    relations: tuple[Relation, ...] = ()
    degrees: float | None = None  # 0 is straight ahead of the avatar, and positive its right
    sources: tuple[Passage, ...] = ()
    link: str = ""  # a web address


@dataclass(frozen=True)
class Possibility:
    action: str
    place: str
    possible_now: bool
    sources: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Possibilities:
    each: tuple[Possibility, ...] = ()


@dataclass(frozen=True)
class Askable:
    question: str
    answers: tuple[str, ...]  # the texts of the passages that it was made from


@dataclass(frozen=True)
class Askables:
    edition: str = ""  # changes with the documents, and with the day
    best_first: tuple[Askable, ...] = ()


@dataclass(frozen=True)
class Suggested:
    questions: tuple[str, ...] = ()
    unfinished: bool = False  # asking again may find more


@dataclass(frozen=True)
class Vocabulary:
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Leaning:
    to_venue: float  # from about -1 for small talk to about 1 for a request to a venue


@dataclass(frozen=True)
class Taught:
    has_answer: bool


@dataclass(frozen=True)
class Validity:
    """The days, both included, on which a document may be used. None is no limit."""

    first_day: date | None = None
    last_day: date | None = None

    def covers(self, day: date) -> bool:
        return (self.first_day or day) <= day <= (self.last_day or day)

    def is_over(self, day: date) -> bool:
        return (self.last_day or day) < day


@dataclass(frozen=True)
class Document:
    name: str
    ids: range  # of its passages, in order; never used again once it is removed
    added: str
    validity: Validity
    typed: bool  # an answer that the operator typed
    embedder: str  # the model that made its vectors
    sequence: (
        int  # higher for one that was added later; a correction changes neither this nor `added`
    )

    @property
    def is_notice(self) -> bool:
        return self.name.startswith(NOTICE) and self.name.removeprefix(NOTICE).isdecimal()


@dataclass(frozen=True)
class Draft:
    """A document with all the slow work done, so that storing it is quick."""

    name: str
    passages: Sequence[Passage]
    search_texts: Sequence[str]
    vectors: Vectors
    embedder: str
    validity: Validity = Validity()
    typed: bool = False
    left_out: Sequence[LeftOut] = ()
    corrections: Sequence[Correction] = ()


class KnowledgeReader(Protocol):
    """Used on the storage thread only."""

    def revision(self) -> int:
        """Rises with every change."""

    def documents(self) -> list[Document]: ...

    def notices(self) -> list[tuple[Document, Passage]]:
        """The oldest first."""

    def vectors(self, document: Document) -> Vectors: ...

    def passages_in(self, document: Document, kinds: Collection[Kind] = ()) -> dict[int, Passage]:
        """By id. With no kinds, all of them."""

    def passages(self, ids: Collection[int]) -> dict[int, Passage]: ...

    def search(self, terms: Sequence[str], limit: int) -> list[int]:
        """The passages that hold any of the terms in any of their forms, best first."""

    def frequency(self, term: str, at_most: int) -> int:
        """How many passages hold the term."""

    def translated(self, language: str, originals: Collection[str]) -> dict[str, str]:
        """Those that have a translation which may be used."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors made under different names cannot be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors: ...


class Scorer(Protocol):
    def score(self, question: str, text: str) -> float:
        """Log odds, by this model's lights, that the text answers the question."""


class Ranker(Protocol):
    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """As a scorer's, for several texts at once."""


class Sorter(Protocol):
    def scores(self, text: str) -> Mapping[str, float]:
        """For each label of its examples: about 1 if it fits, and 0 if not."""


@dataclass(frozen=True)
class TextModels:
    """They share one worker thread."""

    embedder: Embedder  # tells how alike two texts are
    intents: IntentModel
    retriever: Embedder  # places a question near its answers
    ranker: Ranker
    judge: Scorer  # slower than the ranker, and right more often
    concerns: ConcernModel
    sorter: Sorter  # tells what is worth remembering
    languages: OtherLanguages | None = None
