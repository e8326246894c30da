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
from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import Document, Draft, Embedder, Validity, Vectors
from firmware_app.contracts.runtime import Clock
from firmware_app.engines.loading import load_retriever
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.domain import editing, pictures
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
TYPED = "answer: "  # starts the name of an answer that the operator typed
TYPED_PLACES = "Typed places"
MAX_TYPED_WORDS, MAX_WORDINGS = 60, 50
QUOTED_CHARACTERS = 160  # of a part that was left out, which is enough to find it by
TOLD_EVERY = 25  # passages
READING_SHARE = 0.3  # of the time that adding a file takes


@dataclass(frozen=True)
class ReadFile:
    name: str
    passages: Sequence[Passage]
    validity: Validity
    typed: bool = False
    file: Path = Path()  # the pictures' names start from its folder
    left_out: Sequence[LeftOut] = ()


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
        self._data = data
        self._store = store
        self.today = today
        self._given_embedder = embedder

    def documents(self) -> list[Document]:
        return [each for each in self._read(KnowledgeTables.documents) if not each.is_notice]

    def notices(self) -> list[tuple[Document, Passage]]:
        """The oldest first."""
        return self._read(
            lambda tables: [
                (document, passage)
                for document in sorted(tables.documents(), key=lambda each: each.sequence)
                if document.is_notice
                for passage in tables.passages_in(document).values()
            ]
        )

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
        validity: Validity = ALWAYS,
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
        if (validity.first_day or date.min) > (validity.last_day or date.max):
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
        self, readings: Sequence[ReadFile], tell: Tell = untold, replace: bool = True
    ) -> None:
        total, done = sum(len(each.passages) for each in readings), 0

        def count(name: str) -> None:
            nonlocal done
            if done % TOLD_EVERY == 0:
                tell(f"Learning {name}", READING_SHARE + (1 - READING_SHARE) * done / total)
            done += 1

        drafts = [self._draft(each, {}, partial(count, each.name)) for each in readings]
        with self.editing():
            held = {document.name for document in self.documents()}
            if not replace and (taken := held & {each.name for each in readings}):
                raise Conflict(f"Someone else has just added a {min(taken)}. Look at theirs first.")
            self.put(
                [self._with_pictures(d, r.file) for d, r in zip(drafts, readings, strict=True)]
            )

    def answer(self, question: str, answer: str) -> None:
        question, answer = one_line(question), one_line(answer)
        for what, text in (("question", question), ("answer", answer)):
            if not 0 < len(language.text.words(text)) <= MAX_TYPED_WORDS:
                raise UsherError(f"The {what} needs from 1 to {MAX_TYPED_WORDS} words. Reword it.")
        with self.editing():
            self.put([self._draft(_typed([question], answer), {})])
        asyncio.run(self._store.drop_unanswered(question))

    def teach(
        self, questions: Sequence[str], answer: str, replacing: Seen | None = None
    ) -> tuple[Document, list[Passage]]:
        """One answer to several wordings. Unlike `answer`, it replaces only what has been seen."""
        reading = _typed(questions, answer)
        names = set(map(_typed_name, questions))
        with self.editing():
            old = self._unchanged(*replacing) if replacing else None
            for other, passages in self.contents(typed=True):
                for each in passages if other != old else ():
                    if _typed_name(each.question) in names:
                        raise Conflict(f"“{each.question}” has an answer already. Edit that one.")
            self._swap(old, reading)
            taught = self._find(reading.name), list(reading.passages)
        asyncio.run(self._store.drop_unanswered(*questions))
        return taught

    def keep_place(self, place: Place, within: Seen | None, was: str) -> tuple[Document, Passage]:
        """A new one goes into a document of the operator's own."""
        with self.editing():
            old = self._unchanged(*within) if within else None
            for other, passages in self.contents(typed=False, kinds=[Kind.PLACE]):
                taken = {p.subject.casefold() for p in passages if (other, p.subject) != (old, was)}
                if place.name.casefold() in taken and not (old and place.name == was):
                    raise Conflict(f"{other.name} has a place of that name. Edit that one.")
            if old:
                passages = editing.with_place_changed(self.passages(old.name), was, place)
            else:
                old = next((each for each in self.documents() if each.name == TYPED_PLACES), None)
                passages = self.passages(old.name) if old else []
                passages = editing.with_new_place(passages, TYPED_PLACES, place)
            name = old.name if old else TYPED_PLACES
            self._swap(old, ReadFile(name, passages, old.validity if old else ALWAYS))
            told = (each for each in passages if each.place and each.subject == place.name)
            return self._find(name), next(told)

    def revise(
        self, name: str, version: int, change: Callable[[list[Passage]], list[Passage]]
    ) -> Document | None:
        """With no passage left, the document goes."""
        with self.editing():
            old = self._unchanged(name, version)
            passages = change(self.passages(old.name))
            self._swap(old, ReadFile(old.name, passages, old.validity, old.typed))
            return self._find(old.name) if passages else None

    def put(self, drafts: Sequence[Draft]) -> None:
        def put_all(tables: KnowledgeTables, provenance: Provenance) -> None:
            for draft in drafts:
                tables.put(draft, provenance)

        asyncio.run(self._store.edit_knowledge(put_all))

    def exchange(self, old: Sequence[Document], new: ReadFile | None) -> None:
        """In one step. The caller is `editing`."""
        self._write(old, self._draft(new, {}) if new else None)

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
        paths = locate(models_folder(), profile_name(), load_settings(self._data).models)
        return load_retriever(paths, threads=1)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """One editor at a time, or one would sweep away the pictures that another has copied."""
        with filelock.FileLock(self._data / "knowledge.lock"):
            try:
                yield
            finally:
                pictures.drop_all_but(self._data, self._read(_pictures_in_use))

    def _draft(
        self, new: ReadFile, known: dict[str, Vectors], on_each: Callable[[], None] = lambda: None
    ) -> Draft:
        draft = indexing.draft(
            new.name, new.passages, self._embedder, new.validity, new.typed, known, on_each
        )
        return dataclasses.replace(draft, left_out=list(map(_quotable, new.left_out)))

    def _with_pictures(self, draft: Draft, file: Path) -> Draft:
        passages = [pictures.with_own_picture(each, file, self._data) for each in draft.passages]
        return dataclasses.replace(draft, passages=passages)

    def _swap(self, old: Document | None, new: ReadFile) -> None:
        """Only what reads differently goes through the model again."""
        known: dict[str, Vectors] = {}
        if old and new.passages and old.embedder == indexing.vector_name(self._embedder):
            vectors = self._read(lambda tables: tables.vectors(old))
            known = dict(zip(indexing.search_texts(self.passages(old.name)), vectors, strict=True))
        draft = self._draft(new, known) if new.passages else None

        # A typed answer that is changed is a new one.
        self._write([old] if old else [], draft, revising=None if new.typed else old)

    def _write(
        self, old: Sequence[Document], new: Draft | None, revising: Document | None = None
    ) -> None:
        """In one transaction."""

        def write(tables: KnowledgeTables, provenance: Provenance) -> None:
            if new:
                tables.put(new, provenance, revising)
            for each in old:
                if not (new and new.name == each.name):
                    tables.remove(each.name)

        asyncio.run(self._store.edit_knowledge(write))

    def _unchanged(self, name: str, version: int) -> Document:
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
    return {
        passage.place.picture
        for document in tables.documents()
        for passage in tables.passages_in(document, [Kind.PLACE]).values()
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
