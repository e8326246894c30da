"""Answers capture's single-shot query: the kiosk's zone, what lies around it, and what for."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime

from firmware_app.contracts.documents import Place
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.surroundings import Landmark, Layout
from firmware_app.modules.domain import places
from firmware_app.modules.domain.search.catalogue import Catalogue

# No more can be said in one answer, so the operator's first few in each direction are kept.
SECTOR_DEGREES, MOST_IN_A_SECTOR = 30, 4


class LayoutQuery:
    def __init__(
        self,
        catalogue: Callable[[], Awaitable[Catalogue]],
        directions: Mapping[str, float],
        near_m: float,
        clock: Clock,
    ) -> None:
        self._catalogue = catalogue
        self._directions = _thinned(directions)
        self._clock = clock
        self._layout = Layout(near_m)
        self._made_for: tuple[Catalogue, datetime] | None = None
        self._places: dict[str, Place] = {}

    async def layout(self) -> Layout:
        if not self._directions:
            return self._layout
        catalogue = await self._catalogue()
        minute = self._clock.local().replace(second=0, microsecond=0)
        if not self._made_for or self._made_for[0] is not catalogue:
            self._places = {name: _place(name, catalogue) for name in self._directions}
        if self._made_for != (catalogue, minute):
            self._made_for = catalogue, minute
            self._layout = Layout(self._layout.near_m, self._landmarks(catalogue, minute))
        return self._layout

    def _landmarks(self, catalogue: Catalogue, now: datetime) -> tuple[Landmark, ...]:
        found: dict[str, Landmark] = {}
        for name, place in self._places.items():
            actions = tuple(
                each.action
                for each in place.affordances
                if catalogue.diary.can_do(place.name, each.when, now)
            )
            found.setdefault(place.name, Landmark(place.name, self._directions[name], actions))
        return tuple(found.values())


def _thinned(directions: Mapping[str, float]) -> dict[str, float]:
    kept, counts = {}, Counter[float]()
    for name, degrees in directions.items():
        counts[sector := degrees % 360 // SECTOR_DEGREES] += 1
        if counts[sector] <= MOST_IN_A_SECTOR:
            kept[name] = degrees
    return kept


def _place(name: str, catalogue: Catalogue) -> Place:
    """One that only the settings know has its name and no more."""
    subjects = places.named(name, catalogue)
    return (catalogue.place(subjects[0]) if len(subjects) == 1 else None) or Place(name)
