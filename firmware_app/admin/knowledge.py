"""The operator's changes to the venue's knowledge, made on control's authority."""

import asyncio
import dataclasses
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

import filelock

from firmware_app.admin.knowledge_check import Findings, contents_of, findings
from firmware_app.app.data_folder import open_for_operator
from firmware_app.app.reindexing import reindex
from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.control import Module
from firmware_app.contracts.documents import TYPED, Correction, Kind, Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import Document, Draft, Embedder, Validity, Vectors
from firmware_app.contracts.runtime import Clock
from firmware_app.engines.loading import load_retriever
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.domain import corrections, editing, pictures
from firmware_app.modules.domain.editing import Conflict, Missing
from firmware_app.modules.domain.ingest.read import read_document
from firmware_app.modules.domain.search import indexing
from firmware_app.modules.storage.access import Access
from firmware_app.modules.storage.database import Provenance
from firmware_app.modules.storage.knowledge import KnowledgeTables
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings, profile_name

T = TypeVar("T")
DateOrder: TypeAlias = Literal["dmy", "mdy"] | None
Tell: TypeAlias = Callable[[str, float], None]  # a step, and the share of the work that is done
Seen: TypeAlias = tuple[str, int]  # a document's name, and the version that its editor has read
ALWAYS = Validity()
TYPED_PLACES = "Typed places"
MAX_TYPED_WORDS, MAX_WORDINGS = 60, 50
QUOTED_CHARACTERS = 160  # of a part that was left out, which is enough to find it by
TOLD_EVERY = 25  # passages
READING_SHARE = 0.3  # of the time that adding a file takes


@dataclass(frozen=True)
class ReadFile:
    name: str
    passages: Sequence[Passage]
    validity: Validity | None  # None keeps the days of what it replaces
    typed: bool = False
    file: Path = Path()  # the pictures' names start from its folder
    left_out: Sequence[LeftOut] = ()
    is_imported: bool = False  # so it brings another kiosk's corrections with it


@dataclass(frozen=True)
class Withdrawn:
    """What another kiosk gave this one before, and no longer has."""

    documents: Collection[str] = ()
    places: Collection[str] = ()


NOTHING = Withdrawn()


def untold(step: str, share: float) -> None:
    pass


@contextmanager
def open_library(
    data: Path, clock: Clock | None = None, embedder: Embedder | None = None
) -> Iterator["KnowledgeEditor"]:
    """Needs no lock of the appliance's, which may be running. Not for use inside an event loop."""
    clock = clock or SystemClock()
    with open_for_operator(data, clock) as storage:
        yield KnowledgeEditor(data, storage.seen_by(Module.CONTROL), clock.local().date(), embedder)


class KnowledgeEditor:
    def __init__(self, data: Path, store: Access, today: date, embedder: Embedder | None) -> None:
        self.data = data
        self._store = store
        self.today = today
        self._given_embedder = embedder

    def documents(self) -> list[Document]:
        return [each for each in self._read(KnowledgeTables.documents) if not each.is_notice]

    def notices(self) -> list[tuple[Document, Passage]]:
        """The oldest first."""
        return self._read(KnowledgeTables.notices)

    def passages(self, name: str) -> list[Passage]:
        return self.opened(name)[1]

    def contents(
        self, typed: bool | None = None, kinds: Collection[Kind] = ()
    ) -> list[tuple[Document, list[Passage]]]:
        """As they were at one moment."""
        return self._read(
            lambda tables: [
                (document, list(tables.passages_in(document, kinds).values()))
                for document in tables.documents()
                if typed in (None, document.typed) and not document.is_notice
            ]
        )

    def opened(self, name: str) -> tuple[Document, list[Passage]]:
        document = self._find(name)
        return document, list(self._read(lambda tables: tables.passages_in(document)).values())

    def left_out(self, document: Document) -> list[LeftOut]:
        return self._read(lambda tables: tables.left_out(document))

    def check(self) -> Findings:
        return findings(self._read(contents_of), self.today)

    def unanswered(self) -> list[tuple[str, int]]:
        return asyncio.run(self._store.unanswered())

    def add(
        self,
        files: Sequence[Path],
        validity: Validity | None = None,
        date_order: DateOrder = None,
        tell: Tell = untold,
        uploaded: bool = False,
        replace: bool = True,
    ) -> list[Document]:
        """All of the files or none. One that was `uploaded` gets only the pictures beside it."""
        names = [file.name for file in files]
        for name in names:
            check_name(name, typed=False)
            if names.count(name) > 1:
                raise UsherError(f"Two of the files are called {name}. Rename one of them.")
        if validity and (validity.first_day or date.min) > (validity.last_day or date.max):
            raise UsherError("The first day is after the last. Swap --from and --until.")
        readings = []
        for number, file in enumerate(files):
            tell(f"Reading {file.name}", READING_SHARE * number / len(files))
            passages, left_out = read_document(file, self.today, date_order)
            passages = [pictures.beside_it(each) for each in passages] if uploaded else passages
            readings.append(ReadFile(file.name, passages, validity, file=file, left_out=left_out))
        self.store(readings, tell, replace)
        self.refresh_vectors()
        return [document for document in self.documents() if document.name in names]

    def store(
        self,
        readings: Sequence[ReadFile],
        tell: Tell = untold,
        replace: bool = True,
        withdrawn: Withdrawn = NOTHING,
    ) -> None:
        """In one transaction. What a reading replaces hands on the operator's own work."""
        total, done = sum(len(each.passages) for each in readings), 0

        def count(name: str) -> None:
            nonlocal done
            if done % TOLD_EVERY == 0:
                tell(f"Learning {name}", READING_SHARE + (1 - READING_SHARE) * done / total)
            done += 1

        drafts = [self._draft(each, {}, partial(count, each.name)) for each in readings]
        with self.editing():
            held = {document.name: document for document in self.documents()}
            if not replace and (taken := held.keys() & {each.name for each in readings}):
                raise Conflict(f"Someone else has just added a {min(taken)}. Look at theirs first.")
            names = {*withdrawn.documents, *(each.name for each in readings)}
            gone = [each for each in held.values() if each.name in names]
            for number, reading in enumerate(readings):
                draft = self._with_pictures(drafts[number], reading.file)
                old = held.get(reading.name)
                drafts[number] = self._succeeding(old, draft, reading, withdrawn) if old else draft
            self._write(gone, [each for each in drafts if each.passages])

    def supersede(self, old_name: str, new_name: str) -> Document:
        """A copy under another name takes the corrections and days of the older, which goes."""
        with self.editing():
            old, (new, passages) = self._find(old_name), self.opened(new_name)
            if old == new or old.typed or new.typed:
                raise UsherError("Only one file can replace another. Name two different ones.")
            days = None if new.validity == ALWAYS else new.validity
            reading = ReadFile(new.name, passages, days, left_out=self.left_out(new))
            draft = self._succeeding(old, self._draft(reading, self._vectors_of(new)), reading)
            both = [*self.corrections(new), *draft.corrections]
            self._write([old], [dataclasses.replace(draft, corrections=both)])
            return self._find(new.name)

    def older_copies(self, names: Collection[str]) -> dict[str, str]:
        """For each of these documents that looks like a new copy of another, that other's name."""
        files = [each for each in self.documents() if not each.typed]
        return {
            new.name: old.name
            for new in files
            for old in sorted(files, key=lambda each: each.sequence)
            if new.name in names and old.name not in names
            if corrections.are_copies(new.name, old.name) and new.validity in (ALWAYS, old.validity)
        }

    def corrections(self, document: Document) -> list[Correction]:
        return self._read(lambda tables: tables.corrections(document))

    def unfit(self) -> list[tuple[Document, Correction]]:
        """The corrections whose files have changed beneath them."""
        files = (each for each in self.documents() if not each.typed)
        return [(d, each) for d in files for each in self.corrections(d) if not each.fits]

    def amend(self, seen: Seen, validity: Validity | None, forgets_unfit: bool) -> Document:
        with self.editing():
            old = self.unchanged(*seen)
            new = ReadFile(old.name, self.passages(old.name), validity or old.validity, old.typed)
            kept = [each for each in self.corrections(old) if each.fits or not forgets_unfit]
            draft = dataclasses.replace(self._draft(new, self._vectors_of(old)), corrections=kept)
            self._write([], [draft], revising=old)
            return self._find(old.name)

    def answer(self, question: str, answer: str) -> None:
        question, answer = one_line(question), one_line(answer)
        for what, text in (("question", question), ("answer", answer)):
            if not 0 < len(language.text.words(text)) <= MAX_TYPED_WORDS:
                raise UsherError(f"The {what} needs from 1 to {MAX_TYPED_WORDS} words. Reword it.")
        with self.editing():
            self._write([], [self._draft(_typed([question], answer), {})])
        asyncio.run(self._store.drop_unanswered(question))

    def teach(
        self, questions: Sequence[str], answer: str, replacing: Seen | None = None
    ) -> tuple[Document, list[Passage]]:
        """One answer to several wordings. Unlike `answer`, it replaces only what has been seen."""
        reading = _typed(questions, answer)
        names = set(map(_typed_name, questions))
        with self.editing():
            old = self.unchanged(*replacing) if replacing else None
            for other, passages in self.contents(typed=True):
                for each in passages if other != old else ():
                    if _typed_name(each.question) in names:
                        raise Conflict(f"“{each.question}” has an answer already. Edit that one.")
            self.swap(old, reading)
            taught = self._find(reading.name), list(reading.passages)
        asyncio.run(self._store.drop_unanswered(*questions))
        return taught

    def revise(
        self, name: str, version: int, change: Callable[[list[Passage]], list[Passage]]
    ) -> Document | None:
        """With no passage left, the document goes."""
        with self.editing():
            old = self.unchanged(name, version)
            passages = change(self.passages(old.name))
            self.swap(old, ReadFile(old.name, passages, old.validity, old.typed))
            return self._find(old.name) if passages else None

    def exchange(self, old: Sequence[Document], new: ReadFile | None) -> None:
        """In one step. The caller is `editing`."""
        self._write(old, [self._draft(new, {})] if new else [])

    def remove(self, name: str) -> str:
        """Gives the name that it had."""
        with self.editing():
            found = self._find(name).name
            asyncio.run(self._store.edit_knowledge(lambda tables, _: tables.remove(found)))
        return found

    def refresh_vectors(self) -> None:
        reindex(self._store, self._embedder)

    @cached_property
    def _embedder(self) -> Embedder:
        if self._given_embedder:
            return self._given_embedder
        paths = locate(models_folder(), profile_name(), load_settings(self.data).models)
        return load_retriever(paths, threads=1)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """One editor at a time, or one would sweep away the pictures that another has copied."""
        with filelock.FileLock(self.data / "knowledge.lock"):
            try:
                yield
            finally:
                pictures.drop_all_but(self.data, self._read(_pictures_in_use))

    def _draft(
        self, new: ReadFile, known: dict[str, Vectors], on_each: Callable[[], None] = lambda: None
    ) -> Draft:
        draft = indexing.draft(
            new.name,
            new.passages,
            self._embedder,
            new.validity or ALWAYS,
            new.typed,
            known,
            on_each,
        )
        return dataclasses.replace(draft, left_out=list(map(_quotable, new.left_out)))

    def _with_pictures(self, draft: Draft, file: Path) -> Draft:
        passages = [pictures.with_own_picture(each, file, self.data) for each in draft.passages]
        return dataclasses.replace(draft, passages=passages)

    def _succeeding(
        self, old: Document, draft: Draft, reading: ReadFile, withdrawn: Withdrawn = NOTHING
    ) -> Draft:
        if old.typed:
            return draft
        ours, made, passages = self.passages(old.name), self.corrections(old), draft.passages
        if old.name == TYPED_PLACES:
            passages = editing.with_places_from(ours, passages, withdrawn.places)
        else:
            made += [] if reading.is_imported else corrections.unrecorded(made, ours)
            passages, made = corrections.reapplied(made, passages)
        validity = reading.validity or old.validity
        if passages and passages != draft.passages:
            known = dict(zip(draft.search_texts, draft.vectors, strict=True))
            draft = self._draft(dataclasses.replace(reading, passages=passages), known)
        return dataclasses.replace(draft, passages=passages, validity=validity, corrections=made)

    def _vectors_of(self, document: Document | None) -> dict[str, Vectors]:
        """By search text, so that only what reads differently goes through the model again."""
        if not document or document.embedder != indexing.vector_name(self._embedder):
            return {}
        vectors = self._read(lambda tables: tables.vectors(document))
        return dict(zip(indexing.search_texts(self.passages(document.name)), vectors, strict=True))

    def swap(self, old: Document | None, new: ReadFile) -> None:
        """Puts an edit in the document's place. The caller is `editing`."""
        drafts = [self._draft(new, self._vectors_of(old))] if new.passages else []
        if drafts and old and not (old.typed or old.name == TYPED_PLACES):
            made = corrections.recorded(
                self.corrections(old), self.passages(old.name), new.passages
            )
            drafts = [dataclasses.replace(drafts[0], corrections=made)]
        # A typed answer that is changed is a new one.
        self._write([old] if old else [], drafts, revising=None if new.typed else old)

    def _write(
        self, old: Sequence[Document], new: Sequence[Draft], revising: Document | None = None
    ) -> None:
        """In one transaction."""

        def write(tables: KnowledgeTables, provenance: Provenance) -> None:
            for draft in new:
                tables.put(draft, provenance, revising)
            for name in {each.name for each in old} - {each.name for each in new}:
                tables.remove(name)

        asyncio.run(self._store.edit_knowledge(write))

    def unchanged(self, name: str, version: int) -> Document:
        if version_of(document := self._find(name)) != version:
            raise Conflict("Someone else has changed this since you opened it. Nothing was saved.")
        return document

    def _find(self, name: str) -> Document:
        documents = {document.name: document for document in self.documents()}
        for spelling in (name, Path(name).name, _typed_name(name.removeprefix(TYPED))):
            if spelling in documents:
                return documents[spelling]
        raise Missing(f"There is no document {name!r}. See `usher knowledge list`.")

    def _read(self, job: Callable[[KnowledgeTables], T]) -> T:
        return asyncio.run(self._store.read_knowledge(job))


def _pictures_in_use(tables: KnowledgeTables) -> set[str]:
    """A correction that does not fit today may fit the next version of its file."""
    return {
        passage.place.picture
        for document in tables.documents()
        for passage in (
            *tables.passages_in(document, [Kind.PLACE]).values(),
            *(passage for each in tables.corrections(document) for passage in each.now),
        )
        if passage.place
    }


def _quotable(part: LeftOut) -> LeftOut:
    texts = (one_line(text[: 2 * QUOTED_CHARACTERS]) for text in (part.at, part.what, part.why))
    return LeftOut(
        *(t if len(t) <= QUOTED_CHARACTERS else f"{t[:QUOTED_CHARACTERS]}…" for t in texts)
    )


def version_of(document: Document) -> int:
    return document.ids.start


def check_name(name: str, typed: bool) -> None:
    if not name.isprintable() or name.startswith(TYPED) != typed:
        raise UsherError(f"{name!r} cannot be a document's name. Rename the file.")


def _typed(questions: Sequence[str], answer: str) -> ReadFile:
    name = _typed_name(questions[0])
    distinct = {_typed_name(question): question for question in questions}.values()
    passages = [
        Passage(name, "", answer, Kind.FAQ, question=question, paragraph=number)
        for number, question in enumerate(distinct)
    ]
    return ReadFile(name, passages, ALWAYS, typed=True)


def _typed_name(question: str) -> str:
    return TYPED + " ".join(language.text.words(question))


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
