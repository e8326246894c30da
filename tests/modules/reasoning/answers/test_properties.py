"""What must hold for any question at any time."""

import random
import re
from datetime import datetime, timedelta

from firmware_app.contracts.prompt import Question
from tests import virtual

THINGS = ("an adult ticket", "the cafe", "parking", "the Pemberton Wheel", "the bread workshop")
FRAMES = ("How much is {}?", "When is {} open?", "Is {} 45 metres tall?", "Does {} cost £63?")
WHOLE = ("Are you open{}?", "What's on{}?", "When do you close{}?")
DAYS = ("", " today", " tomorrow", " now", " this week", " on Friday", " in May")
NAMES = ("Kite race", "Pottery class", "Owl talk", "Choir concert", "Chess match", "Barn dance")


def look_up(kiosk, cases):
    """The facts for each moment and question."""

    async def job(domain):
        found = []
        for moment, question in cases:
            kiosk.set_clock(moment.isoformat())
            facts = await domain.look_up("", Question(question))
            found.append([fact for fact in (*facts.best_first, facts.nearest) if fact])
        return found

    with kiosk.domain() as domain:
        return virtual.run(kiosk.rig.clock, job(domain))


def some_moment(rng, days):
    return virtual.EPOCH + timedelta(minutes=rng.randrange(days * 24 * 60))


def figures(text):
    return set(re.findall(r"\d+(?:[:.]\d+)?", text))


def test_every_figure_in_a_fact_is_in_its_sources_or_is_a_date_on_the_calendar(mill):
    rng = random.Random(3)
    questions = [frame.format(thing) for frame in FRAMES for thing in THINGS]
    questions += [frame.format(day) for frame in WHOLE for day in DAYS]
    cases = [(some_moment(rng, 30), question) for question in questions]
    with_figures = 0
    for (_, question), facts in zip(cases, look_up(mill, cases), strict=True):
        for fact in facts:
            said = re.sub(r"The next one is on \w+ \d+ \w+\.", "", fact.text)
            assert figures(said) <= figures(" ".join(s.text for s in fact.sources)), question
            with_figures += bool(figures(said))
    assert with_figures > 30


def test_an_event_is_called_over_if_and_only_if_it_has_ended(kiosk):
    rng = random.Random(5)
    starts = {name: some_moment(rng, 10).replace(minute=0) for name in NAMES}
    ends = {name: start + timedelta(hours=3) for name, start in starts.items()}
    rows = [f"{n},{starts[n]:%Y-%m-%d,%H:%M},{ends[n]:%H:%M},£5" for n in NAMES]
    kiosk.add("events.csv", "\n".join(["Event,Date,Start,End,Price", *rows]))
    cases: list[tuple[datetime, str]] = []
    for name, end in ends.items():
        for moment in (end - timedelta(minutes=1), end + timedelta(minutes=1)):
            frame = rng.choice(("When is the {}?", "How much is the {}?"))
            cases += [(moment, frame.format(name)), *((moment, f"What's on{d}?") for d in DAYS)]
    seen = set()
    for (moment, question), facts in zip(cases, look_up(kiosk, cases), strict=True):
        for fact in facts:
            for name in (name for name in NAMES if name.lower() in fact.text.lower()):
                has_ended = ends[name] <= moment
                assert fact.text.startswith("That is over") == has_ended, (moment, question)
                assert not (has_ended and question.startswith("What's on"))
                seen.add((name, has_ended))
    assert len(seen) == 2 * len(NAMES)
