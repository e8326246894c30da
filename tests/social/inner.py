"""The capabilities' steps with no modules around them, so that a month passes in one call."""

from dataclasses import replace
from datetime import timedelta

from firmware_app.contracts.social import Exchanged, Left, Noticed, Occasion, Opened, StatementKind
from firmware_app.social import drives, tick, visit
from firmware_app.social.state import Context, Memory, Moment, Person, Reader, World
from tests.virtual import EPOCH

_SORTS = {
    "going to": StatementKind.INTENTION,
    "want": StatementKind.DESIRE,
    "think": StatementKind.BELIEF,
    "love": StatementKind.LIKE,
}


def with_social(settings, capability, **values):
    changed = getattr(settings, capability).model_copy(update=values)
    return settings.model_copy(update={capability: changed})


def _sort_of(clause):
    return next((sort for word, sort in _SORTS.items() if word in clause), StatementKind.FACT)


class Inner:
    def __init__(self, settings):
        self.settings, self.persona = settings.social, settings.persona
        self.world, self.now = World(), EPOCH

    @property
    def context(self):
        reader = Reader(_sort_of, lambda text, others: [0.0] * len(others))
        return Context(self.now, self.settings, self.persona, reader)

    @property
    def own(self):
        return self.world.own

    @property
    def person(self):
        return self.world.person

    @property
    def snapshot(self):
        return tick.snapshot(self.world, self.context)

    @property
    def lines(self):
        """The asides that are due, but for the standing ones that the venue's files must supply."""
        return [aside for aside in self.snapshot.reply_style.asides if aside.text]

    @property
    def levels(self):
        return drives.levels(self.world, self.context)

    def change(self, capability, **values):
        self.settings = with_social(self.settings, capability, **values)

    def set_traits(self, **values):
        traits = self.persona.traits.model_copy(update=values)
        self.persona = self.persona.model_copy(update={"traits": traits})

    def set_own(self, **values):
        self.world = self.world.with_own(replace(self.own, **values))

    def meet(self, subject, **values):
        self.world = replace(self.world.with_person(subject, Person(**values)), subject=subject)

    def memory(self, text, sort=StatementKind.FACT, **ago):
        return Memory(text, sort, self.now - timedelta(**ago))

    def tick(self, *signals):
        moments, now = [], self.world.visit
        for signal in signals:
            moments += [] if isinstance(signal, Occasion) else [Moment(signal, now)]
            now = visit.after(now, signal)
        waiting = {name: moments for name in tick.STEPS if getattr(self.settings, name).on}
        self.world, done = tick.advanced(replace(self.world, visit=now), waiting, self.context)
        assert done == list(waiting)

    def wait(self, ticks=1, **span):
        for _ in range(ticks):
            self.now += timedelta(**span) / ticks
            self.tick()

    def turn(self, words="", times=1, **how):
        for _ in range(times):
            self.tick(Exchanged(self.now, self.world.subject, words, **how))

    def notice(self, stopped=False):
        self.tick(Noticed(self.now, stopped))

    def open(self):
        """Speak the opener that is due, if there is one."""
        if opener := self.snapshot.opener:
            self.tick(Opened(self.now, opener))
        return opener

    def leave(self):
        self.tick(Left(self.now, self.world.subject))
