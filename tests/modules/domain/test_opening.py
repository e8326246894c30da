"""The calendar, against an oracle that paints each minute of some made-up venues."""

import random
from datetime import date, datetime, time, timedelta

import pytest

from firmware_app.contracts.documents import Passage, When
from firmware_app.modules.domain.opening import Entry, State, state_at

MONDAY, DAYS, DAY_MINUTES = date(2031, 3, 3), 14, 24 * 60


def clock(minute):
    return time(*divmod(minute % DAY_MINUTES, 60))


def day(number):
    return MONDAY + timedelta(number)


class Made:
    """Some hours, both as the calendar takes them and as plain numbers."""

    def __init__(self, chance, opens, closes, exceptions):
        def session():
            return chance.randint(*opens), chance.randint(*closes)

        self.weekly = [session() if chance.random() < 0.8 else None for _ in range(7)]
        first = chance.randrange(DAYS)
        self.refit = range(first, first + chance.choice([0, 2, 4]))
        self.dated = {n: session() for n in chance.sample(range(DAYS), exceptions)}
        self.lunch = range(720, 720 + chance.choice([0, 45]))
        self.doubted = chance.randrange(3 * DAYS)
        whens = [When((), day(self.doubted), day(self.doubted), unsure=True)]
        for n, hours in enumerate(self.weekly):
            whens.append(When((n,), None, None, *map(clock, hours or ()), closed=not hours))
        whens += [When((), day(n), day(n), *map(clock, hours)) for n, hours in self.dated.items()]
        if self.refit:
            whens.append(When((), day(self.refit[0]), day(self.refit[-1]), closed=True))
        if self.lunch:
            whens.append(When(start=clock(720), end=clock(self.lunch.stop), closed=True))
        chance.shuffle(whens)
        self.entries = [Entry(Passage("", "", str(when)), when) for when in whens]

    def hours(self, n):
        return self.dated.get(n) or (None if n in self.refit else self.weekly[n % 7])

    def open_minutes(self, days):
        painted = {
            n * DAY_MINUTES + m for n in days if self.hours(n) for m in range(*self.hours(n))
        }
        return {minute for minute in painted if minute % DAY_MINUTES not in self.lunch}


@pytest.mark.parametrize("seed", range(12))
def test_the_calendar_agrees_with_painting_every_minute(seed):
    chance, days = random.Random(seed), range(-1, DAYS)
    venue = Made(chance, (480, 600), (960, 1560 if seed % 2 else 1080), exceptions=3)
    cafe = Made(chance, (600, 660), (840, 960), exceptions=0)
    in_venue, in_cafe = venue.open_minutes(days), cafe.open_minutes(days)
    for layers, painted, doubted in (
        ([venue.entries], in_venue, {venue.doubted}),
        ([cafe.entries, venue.entries], in_cafe & in_venue, {venue.doubted, cafe.doubted}),
    ):
        edges = {m + step for m in painted for step in (-1, 1)} - painted
        for minute in {*range(0, DAYS * DAY_MINUTES, 47), *edges, *(m + 1 for m in edges)}:
            n = minute // DAY_MINUTES
            state = state_at(layers, datetime.combine(day(n), clock(minute))).state
            right = State.OPEN if minute in painted else State.CLOSED
            # The café may be listed for a weekday on which the venue is closed.
            disagree = layers[1:] and cafe.hours(n) and not venue.weekly[n % 7]
            if n in doubted:
                assert state is State.UNSURE or (state is right and minute % DAY_MINUTES < 120)
            elif disagree or (n - 1 in doubted and minute % DAY_MINUTES < 120):
                assert state in (right, State.UNSURE)
            else:
                assert state is right, (n, clock(minute))
