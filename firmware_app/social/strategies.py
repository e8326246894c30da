"""How to talk to each person, learned from how they take it. Newcomers get the venue's average."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.social import Exchanged, Left
from firmware_app.contracts.state import Feeling
from firmware_app.language import language
from firmware_app.social import visit
from firmware_app.social.state import Context, Moment, Strategy, World, clamp

MARKED = 0.15  # how far from the middle a dimension must be to earn a guideline
VENUE_RANGE = (0.4, 0.6)  # so that a run of hurried visitors cannot make it curt with everyone
FALLING_BELOW = -0.25
TREND_SHARE = 0.4
LONGEST = 1.4


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    settings = context.settings.strategies
    for moment in moments:
        signal = moment.signal
        if not isinstance(signal, Exchanged | Left):
            continue
        if isinstance(signal, Left) and not moment.before.turns:
            continue
        learned = _learned(_of(world, signal.subject), _lessons(moment), settings.max_step)
        if signal.subject:
            person = replace(world.people[signal.subject], strategy=learned)
            world = world.with_person(signal.subject, person)
        else:
            world = replace(world, nameless=learned)
        if isinstance(signal, Left):
            average = {
                name: clamp(
                    usual + settings.venue_share * (learned.values[name] - usual), *VENUE_RANGE
                )
                for name, usual in world.own.strategy.values.items()
            }
            own = replace(world.own, strategy=Strategy(average))
            world = replace(world, own=own, nameless=None)
    return world


def current(world: World, context: Context) -> Strategy:
    return _of(world, world.subject) if context.settings.strategies.on else Strategy()


def length(strategy: Strategy) -> float:
    """A reply's, as a share of the usual."""
    return min(LONGEST, (2 * strategy.values["verbosity"]) ** 2)


def allows(strategy: Strategy, dimension: str) -> bool:
    return strategy.values[dimension] > 0.5 - 1.5 * MARKED


def falling(strategy: Strategy) -> int:
    return sum(trend < FALLING_BELOW for trend in strategy.trends.values())


def section(world: World, context: Context) -> str | None:
    if not world.person:
        return None
    marked = (
        language.lines(f"social.guidelines.{name}")[value > 0.5]
        for name, value in current(world, context).values.items()
        if abs(value - 0.5) >= MARKED
    )
    return " ".join(marked) or language.line("social.usual_way")


def _of(world: World, subject: str | None) -> Strategy:
    return (world.people[subject].strategy if subject else world.nameless) or world.own.strategy


def _lessons(moment: Moment) -> dict[str, tuple[float, float]]:
    """For each dimension that this bears on: the step to take, and how engaged they were."""
    lessons = {}
    if (answered := visit.answered(moment)) is not None:
        lessons["question_rate"] = (0.06, 1.0) if answered else (-0.1, -1.0)
    if (taken_up := visit.taken_up(moment)) is not None:
        lessons["initiative"] = (0.08, 1.0) if taken_up else (-0.15, -1.0)
    if isinstance(turn := moment.signal, Exchanged):
        engaged = visit.engagement(turn)
        if turn.interrupted:
            lessons |= {"verbosity": (-0.18, -1.0), "directness": (0.08, -1.0)}
        elif turn.feeling in (Feeling.ANNOYED, Feeling.CONFUSED):
            lessons |= {"verbosity": (-0.05, -1.0), "directness": (0.15, -1.0)}
        elif turn.feeling in (Feeling.WORRIED, Feeling.UNHAPPY):
            lessons["directness"] = (-0.1, engaged)
        elif engaged > 0:
            lessons |= {"verbosity": (0.02 * engaged, engaged), "directness": (0.0, engaged)}
        if formal := language.memory.formality_of(turn.words):
            lessons["formality"] = (0.1 * formal, engaged)
    return lessons


def _learned(strategy: Strategy, lessons: dict[str, tuple[float, float]], most: float) -> Strategy:
    values, trends = dict(strategy.values), dict(strategy.trends)
    for name, (change, engaged) in lessons.items():
        values[name] = clamp(values[name] + clamp(change, -most, most))
        trends[name] = (1 - TREND_SHARE) * trends.get(name, 0.0) + TREND_SHARE * engaged
    return Strategy(values, trends)
