"""What domain does for control: vets an action, and finds the line for an operator's goal."""

from datetime import datetime, time
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.actions import ActionKind, Asker, Obstacle
from firmware_app.contracts.commands import Mention
from firmware_app.contracts.control import Goal, GoalFailed, Reason
from firmware_app.contracts.documents import Kind
from firmware_app.contracts.knowledge import KnowledgeReader
from firmware_app.contracts.language.venue import Aim
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social_settings import is_within
from firmware_app.contracts.storage import Store
from firmware_app.language import language
from firmware_app.modules.domain import schedule
from firmware_app.modules.domain.domain import Domain

PASSAGES_READ = 40  # of those that name a place, besides the house rules
LEAST_CONFIDENCE = 0.5


class ActionRules:
    def __init__(
        self, domain: Domain, store: Store, settings: Settings, clock: Clock, has_screen: bool
    ) -> None:
        self._domain = domain
        self._store = store
        self._lines = settings.lines
        self._clock = clock
        self._has_screen = has_screen

    async def pursue(self, goal: Goal[Any]) -> object:
        match goal:
            case goals.CheckAction():
                obstacle = self._by_rights(goal) or await self._by_facts(goal)
                if obstacle := obstacle or await self._by_rules(goal):
                    raise GoalFailed(obstacle.reason, obstacle)
                return None
            case goals.ReadOperatorGoal(text):
                return await self._mention(language.venue.aim_in(text))
        return await self._domain.pursue(goal)

    def _by_rights(self, vet: goals.CheckAction) -> Obstacle | None:
        if vet.action.name in vet.denied:
            return Obstacle(Reason.NOT_PERMITTED, f"{vet.action.name} is denied")
        line = self._lines.get(vet.action.target) if vet.action.deed is ActionKind.PULSE else None
        if line and line.who == "identified" and vet.asker is Asker.STRANGER:
            return Obstacle(Reason.NOT_PERMITTED, "it is only for identified visitors")
        return None

    async def _by_facts(self, vet: goals.CheckAction) -> Obstacle | None:
        deed, target, why = vet.action.deed, vet.action.target, ""
        if deed is ActionKind.SHOW and not self._has_screen:
            why = "there is no screen"
        elif deed is ActionKind.POINT and (await self._domain.place("", target)).degrees is None:
            why = "its direction is not known"
        elif deed is ActionKind.PULSE:
            if not (line := self._lines.get(target)):
                why = "there is no such line"
            elif vet.last_done_s < line.pulse_s + line.rest_s:
                why = "it has only just been pulsed"
            elif line.hours and not (
                vet.asker is Asker.OPERATOR or is_within(line.hours, self._clock.local())
            ):
                why = f"its hours are {line.hours}"
        return Obstacle(Reason.INSUFFICIENT_CONTEXT, why) if why else None

    async def _by_rules(self, vet: goals.CheckAction) -> Obstacle | None:
        place = vet.action.target
        if vet.action.deed is ActionKind.PULSE:
            place = self._lines[place].place or place
        if vet.asker is Asker.OPERATOR or not (key := language.venue.name_key(place)):
            return None

        def naming_it(reader: KnowledgeReader) -> list[str]:
            found = reader.search(language.text.key_words(place), PASSAGES_READ)
            valid = [number for number in found if catalogue.shelf_of(number)]
            return [passage.text for passage in reader.passages(valid).values()]

        catalogue = await self._domain.catalogue()
        rules = [passage.text for passage in catalogue.of_kind(Kind.RULE)]
        for rule in (*rules, *await self._store.read_knowledge(naming_it)):
            if language.venue.banned_key(rule) == key:
                return Obstacle(Reason.CONSTRAINT_CONFLICT, "a house rule forbids it", rule)
        return None

    async def _mention(self, aim: Aim) -> Mention:
        now, name_key = self._clock.local(), language.venue.name_key
        midnight = datetime.combine(now.date(), time.max)
        if aim.line:
            return Mention(aim.line, midnight)
        coming = [
            Mention(event.text, min(start, midnight) if start > now else midnight)
            for event in (await self._domain.catalogue()).of_kind(Kind.EVENT)
            if frozenset() < name_key(aim.subject) <= name_key(event.subject)
            and (start := schedule.next_start(event, now))
            and (not aim.times or any(when.start in aim.times for when in event.when))
        ]
        if coming:
            return min(coming, key=lambda each: each.until)
        if not aim.times:
            question = Question(language.line("answers.tell_me_about", subject=aim.subject))
            for fact in (await self._domain.look_up("", question)).best_first[:1]:
                names_it = name_key(aim.subject) & name_key(f"{fact.subject} {fact.text}")
                if names_it and fact.confidence >= LEAST_CONFIDENCE:
                    return Mention(fact.text, midnight)
        raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
