"""The replies of this visit, for someone who wants one again, or wants more of it."""

from dataclasses import dataclass, replace

from firmware_app.contracts.response import FinalResponse, Move, Origin, Scripted, Trust
from firmware_app.contracts.storage import Category, ShortTermStore
from firmware_app.language import language

KEPT = 12
KEPT_LETTERS = 30_000  # some hundreds of replies


@dataclass(frozen=True)
class _Said:
    response: FinalResponse
    scripted: Scripted
    earlier: str  # all that was said before it in the visit


class LastReplies:
    def __init__(self, store: ShortTermStore) -> None:
        self._store = store

    def note(self, response: FinalResponse, scripted: Scripted) -> None:
        """It may be a guess, which is never played and so never counts."""
        kept = [*self._heard[-KEPT:], _Said(response, scripted, self.all_said[-KEPT_LETTERS:])]
        for each in kept:
            self._store.note(Category.DECISIONS, each)
        self._store.keep_newest(Category.DECISIONS, len(kept))

    @property
    def last(self) -> Scripted | None:
        """As it was decided. Small talk has only its move."""
        return self._heard[-1].scripted if self._heard else None

    @property
    def all_said(self) -> str:
        """The words of this visit's replies, in order."""
        return "".join(f"{each.earlier} {each.response.meaning}" for each in self._heard[-1:])

    @property
    def facts(self) -> list[Scripted]:
        """Those that were looked up, oldest first."""
        return [each.scripted for each in self._heard if each.scripted.asked]

    async def again(self, asking: FinalResponse) -> Scripted:
        """All of the last, even if it was cut short, unless it was for other ears than these."""
        if not self._heard:
            return Scripted(language.line("talk.nothing_to_repeat"), Move.REPEAT, off_record=True)
        response, scripted = self._heard[-1].response, self._heard[-1].scripted
        if response.showing.code:
            asking.leaves_screen = True
            return Scripted(language.line("talk.code_only_once"), Move.REPEAT, off_record=True)
        origins = {origin for _, origin in response.added}
        is_public = origins <= {Origin.PUBLIC}
        if not is_public and response.trust in (Trust.LIKELY, Trust.PROVED):
            await asking.committed.wait()
            needs_proof = Origin.PERSONAL in origins and response.trust is Trust.PROVED
            if asking.trust is not Trust.PROVED and (
                needs_proof or asking.trust is not Trust.LIKELY
            ):
                return Scripted(language.line("talk.not_to_repeat"), Move.REPEAT, off_record=True)
        asking.foreign = dict(response.foreign)
        is_worded_anew = response.is_interpreted and (asking.is_interpreted or not asking.language)
        text = response.meaning if is_worded_anew else response.text
        return replace(
            Scripted(text, Move.REPEAT, scripted.sources, off_record=True),
            offers=scripted.offers,
            showing=replace(response.showing, original=""),
            stated=scripted.stated,
            origin=Origin.PUBLIC if is_public else Origin.PERSONAL,
        )

    @property
    def _heard(self) -> list[_Said]:
        """A repeat is none of them: what it repeated is still the last."""
        said = self._store.notes(Category.DECISIONS, _Said)
        return [e for e in said if e.response.played and e.scripted.move is not Move.REPEAT]
