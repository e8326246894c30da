"""What follows once a turn is certain: its actions, its escalation, and the operator's approval."""

from dataclasses import replace

from firmware_app.contracts import goals
from firmware_app.contracts.actions import ANY_NEWS, Action, ActionKind, Asker, Obstacle
from firmware_app.contracts.commands import Autonomy
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.control import Reason
from firmware_app.contracts.escalation import Announcement, Matter, News
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Aside, Decision, Move
from firmware_app.language import language
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.turn.floor import Turn

_GIVING_UP = (Move.DECLINE, Move.APOLOGISE)


class FollowUp:
    CALL = Action(ActionKind.CALL_STAFF)

    def __init__(self, station: Station) -> None:
        self._station, self._direct = station, station.dispatcher.direct
        self._orders = station.operator_state.orders
        self._approvals = station.operator_state.approvals
        self._actions, self._escalations = station.actions, station.operator_state.escalations
        self._settings = station.settings.control
        self._advice = self._settings.fallback_message
        self._lines = station.settings.lines

    def raise_alarm(self, turn: Turn) -> None:
        kind = turn.cause.concern if isinstance(turn.cause, Percept) else None
        self._open(turn, Matter.EMERGENCY, kind=kind)

    async def follow(self, turn: Turn) -> Decision:
        """Gives the decision as it turned out."""
        response, decision = turn.response, turn.decision
        if not response.leaves_screen:
            self._station.visit.cards.cancel()
        is_only_news = decision.wish or (decision.report and not response.begun)
        if is_only_news or isinstance(turn.cause, Announcement):
            response.release()  # the operator's own words, and news of the operator
        if turn.is_emergency:
            await self._tell(turn, await self._news(turn, Matter.EMERGENCY))
        elif decision.wish == ANY_NEWS and (calls := self._station.visit.calls):
            await self._tell(turn, self._escalations.news_of(calls[-1], self._station.visit))
        elif decision.report or (decision.wish and decision.wish.deed is ActionKind.CALL_STAFF):
            await self._call_staff(turn, decision.report or Matter.PERSON)
        elif decision.wish:
            told = await self._pulse(turn, decision.wish)
            await self._tell(turn, *told)
            decision = replace(
                decision, declined=told[0].news not in (News.DONE, News.ASKING_LEAVE)
            )
        await self._count_failure(turn, decision.move)
        permitted = await self._vet_card(turn)
        if response.held and response.begun:
            if instead := await self._review(turn, decision):
                return instead
        elif permitted and self._needs_approval:
            self._station.visit.cards.start(self._card_when_approved(turn, permitted))
            return decision
        for action in permitted:
            await self._actions.perform(action, response)
        return decision

    @property
    def _needs_approval(self) -> bool:
        return self._orders.standing.autonomy is not Autonomy.AUTONOMOUS

    async def _tell(self, turn: Turn, *announcements: Announcement) -> None:
        for each in announcements:
            await self._direct(goals.Announce(each, turn.response))

    def _open(
        self, turn: Turn, matter: Matter, kind: Concern | None = None, detail: str = ""
    ) -> None:
        visit, outbox = self._station.visit, self._station.outbox
        if self._escalations.open(visit, outbox, matter, turn.words, kind=kind, detail=detail):
            turn.alert = matter

    async def _news(self, turn: Turn, matter: Matter) -> Announcement:
        visit, is_new = self._station.visit, turn.alert is matter
        return await self._escalations.first_news(visit, matter, turn.words, is_new)

    async def _escalate(self, turn: Turn, matter: Matter, detail: str = "") -> Announcement:
        self._open(turn, matter, detail=detail)
        told = await self._news(turn, matter)
        turn.alert = None if told.news is News.NOT_SENT else turn.alert
        return told

    async def _call_staff(self, turn: Turn, matter: Matter) -> None:
        """It needs no approval, since asking for that would be the call."""
        told = Announcement(News.NOT_SENT, self._advice)
        if not await self._actions.vet(self.CALL, _asker(turn)):
            told = await self._escalate(turn, matter)
            unsent = Obstacle(Reason.FAILED, "it could not be stored")
            self._actions.report(self.CALL, unsent if told.news is News.NOT_SENT else None)
        await self._tell(turn, told)

    async def _count_failure(self, turn: Turn, move: Move) -> None:
        if not isinstance(turn.cause, Percept) or move is Move.OFF_TOPIC:
            return
        visit = self._station.visit
        visit.failures = visit.failures + 1 if move in (*_GIVING_UP, Move.ASK_WHICH) else 0
        if move in _GIVING_UP and 0 < self._settings.failures <= visit.failures and not visit.calls:
            visit.failures = 0
            if not await self._actions.vet(self.CALL, _asker(turn)):
                await self._tell(turn, await self._escalate(turn, Matter.FAILURE))

    async def _pulse(self, turn: Turn, action: Action) -> list[Announcement]:
        if obstacle := await self._actions.vet(action, _asker(turn)):
            return await self._outcome(turn, action, obstacle)
        if not self._needs_approval:
            return await self._outcome(turn, action, await self._actions.perform(action))
        if not any(each.proposal == _proposal(action) for each in self._approvals.waiting):
            self._station.visit.pulses.start(self._pulse_when_approved(turn, action))
        return [Announcement(News.ASKING_LEAVE)]

    async def _pulse_when_approved(self, turn: Turn, action: Action) -> None:
        obstacle = await self._ask_approval(turn, action)
        obstacle = obstacle or await self._actions.attempt(action, _asker(turn))
        for each in await self._outcome(turn, action, obstacle):
            self._station.outbox.add(each)

    async def _outcome(
        self, turn: Turn, action: Action, obstacle: Obstacle | None
    ) -> list[Announcement]:
        if not obstacle:
            return [Announcement(News.DONE, self._lines[action.target].said or "")]
        if not obstacle.rule:
            is_refused = obstacle.reason is Reason.NOT_PERMITTED
            return [
                Announcement(News.NOT_ALLOWED if is_refused else News.NOT_POSSIBLE, self._advice)
            ]
        detail = f"Visitors may ask for the {action.target} line, but a rule says: {obstacle.rule}"
        sent = await self._escalate(turn, Matter.CONFLICT, detail)
        return [Announcement(News.NOT_ALLOWED, obstacle.rule), sent]

    async def _vet_card(self, turn: Turn) -> list[Action]:
        """A place that is out of bounds is not shown, and the reply is corrected with the rule."""
        showing, permitted = turn.response.showing, []
        wanted = {
            ActionKind.SHOW: bool(showing.place or showing.picture or showing.link),
            ActionKind.POINT: showing.degrees is not None,
        }
        for action in (Action(deed, showing.place) for deed in wanted if wanted[deed]):
            if not (obstacle := await self._actions.vet(action, _asker(turn))):
                permitted.append(action)
            elif obstacle.rule not in turn.response.meaning:
                await self._tell(turn, Announcement(News.RULE, obstacle.rule))
        return permitted

    async def _card_when_approved(self, turn: Turn, actions: list[Action]) -> None:
        if not await self._ask_approval(turn, *actions):
            for action in actions:
                await self._actions.attempt(action, _asker(turn), turn.response)

    async def _ask_approval(self, turn: Turn, *actions: Action) -> Obstacle | None:
        ruling = await self._approvals.ask("action", _proposal(*actions), turn.words)
        if ruling:
            return None
        obstacle = Obstacle(Reason.NOT_PERMITTED, "the operator denied it")
        if ruling is None:
            obstacle = Obstacle(Reason.DEADLINE_EXCEEDED, "nobody approved it in time")
        for action in actions:
            self._actions.report(action, obstacle)
        return obstacle

    async def _review(self, turn: Turn, decision: Decision) -> Decision | None:
        """Gives the decision that took its place, unless the reply was allowed with its card."""
        response, is_opener = turn.response, isinstance(turn.cause, Aside)
        if not is_opener:
            await self._station.post(language.line("staff.awaiting_approval"))
        ruling = await self._approvals.ask("reply", response.meaning, turn.words)
        await self._station.post()
        if ruling is not True:
            response.discard()
            if isinstance(ruling, str):
                await self._tell(turn, Announcement(News.REPLY, ruling))
            elif not is_opener:
                await self._tell(turn, Announcement(News.NOT_APPROVED, self._advice))
        response.release()
        if ruling is True:
            return None
        move = Move.CHAT if ruling else Move.REFUSE
        off_record = decision.off_record or not ruling
        return Decision(not ruling, (), decision.sections, off_record, move, by_staff=bool(ruling))


def _asker(turn: Turn) -> Asker:
    return Asker.IDENTIFIED if turn.subject else Asker.STRANGER


def _proposal(*actions: Action) -> str:
    return f"{' and '.join(each.deed for each in actions)}: {actions[0].target}"
