"""Carries out the operator's commands. Each is accepted, or rejected with nothing changed."""

from dataclasses import replace
from datetime import timedelta

from firmware_app.contracts import commands, goals
from firmware_app.contracts.actions import Action, ActionKind, Asker
from firmware_app.contracts.commands import Autonomy, Command, Mode, Receipt, Refusal, Rejected
from firmware_app.contracts.control import Reason
from firmware_app.contracts.escalation import Announcement, News
from firmware_app.modules.control.control import Control
from firmware_app.modules.control.cues import MOST_WAITING, EndVisit
from firmware_app.modules.control.operator import orders

MAX_GOALS = 10
_TOLD = {True: "The visitor will be told.", False: "The visitor has gone, so nothing is said."}
_LEVELS = {
    Autonomy.AUTONOMOUS: "it acts without asking you",
    Autonomy.APPROVE_ACTIONS: "it asks you before it shows a place, points or switches anything",
    Autonomy.APPROVE_REPLIES: "it asks you before every reply",
}
_DEEDS = {
    ActionKind.SHOW.value: "show places",
    ActionKind.POINT.value: "point at places",
    ActionKind.CALL_STAFF.value: "call the staff",
}


class CommandRunner:
    def __init__(self, control: Control) -> None:
        self._control, self._station = control, control.station
        self._operator_state = control.station.operator_state
        self._orders = self._operator_state.orders
        self._direct, self._clock = control.station.dispatcher.direct, control.station.clock
        self._lines = control.station.settings.lines

    async def obey(self, command: Command) -> Receipt:
        try:
            receipt = Receipt(True, await self._carry_out(command))
        except Rejected as rejection:
            receipt = rejection.receipt
        now = self._clock.monotonic()
        self._station.tracer("command", now, command=command.command, accepted=receipt.accepted)
        return receipt

    async def _carry_out(self, command: Command) -> str:
        escalations = self._operator_state.escalations
        match command:
            case commands.Switch():
                return await self._switch(command.command)
            case commands.SetAutonomy(level=level):
                self._orders.change(autonomy=level)
                return await self._saved(f"From the next reply, {_LEVELS[level]}.")
            case commands.SetGoal():
                return await self._set_goal(command)
            case commands.DropGoals():
                self._orders.change(mentions=())
                await self._operator_state.send_goals()
                self._control.reconsider()
                return await self._saved("Today's mentions are dropped.")
            case commands.Say(command="say", text=text):
                self._announce(Announcement(News.WORDS, text))
                return "It is saying that now."
            case commands.Say(text=text):
                return await self._override(text)
            case commands.Rule(what=int(number)):
                return self._rule_on(number, command.command == "allow")
            case commands.Rule(what=str(name)):
                return await self._rule_on_all(name, command.command == "allow")
            case commands.MarkSeen(number=number):
                return f"Marked as seen. {_TOLD[await escalations.mark_seen(number)]}"
            case commands.AnswerEscalation(number=number, text=text):
                return f"Answered. {_TOLD[await escalations.answer(number, text)]}"
            case commands.Pulse(line=line):
                return await self._pulse(line)
            case commands.Attend(track=track):
                return await self._attend(track)
        raise TypeError(command)

    async def _saved(self, reason: str) -> str:
        is_saved = await self._orders.save()
        return reason if is_saved else f"{reason} It could not be stored, so a restart undoes it."

    def _must_be_running(self) -> None:
        if not self._orders.is_running:
            raise orders.wrong_state(self._orders.standing.mode)

    async def _switch(self, command: str) -> str:
        mode = orders.switched(self._orders.standing.mode, command)
        self._orders.change(mode=mode)
        if mode is not Mode.RUNNING:
            self._station.visit.withdraw_actions()
            self._station.outbox.drop_the_urgent()
            await self._break_off()
            await self._direct(goals.StopActions())
        if mode is Mode.STOPPED:
            self._station.cues.add(EndVisit())
        await self._station.follow_mode()
        self._control.reconsider()
        return await self._saved(f"Usher is {mode}.")

    async def _break_off(self) -> None:
        """At once, and not in turn: a long speech must not make a pause late."""
        self._station.cues.cut_off_hearing(self._clock.monotonic())
        await self._station.floor.interrupt()

    def _announce(self, announcement: Announcement) -> None:
        self._must_be_running()
        if not self._control.talks_aloud:
            raise Rejected(Refusal.NOT_POSSIBLE, "This Usher is a typed chat, and has no voice.")
        if len(self._station.outbox.waiting) >= MOST_WAITING:
            raise Rejected(Refusal.NOT_POSSIBLE, f"{MOST_WAITING} lines are waiting to be said.")
        self._station.cues.cut_off_hearing(self._clock.monotonic())
        self._station.outbox.add(announcement)

    async def _override(self, text: str) -> str:
        for pending in self._operator_state.approvals.waiting:
            if pending.kind == "reply":
                pending.ruling.set_result(text)
                return "It is saying that in place of its reply."
        self._must_be_running()
        if not self._station.floor.taken:
            raise Rejected(
                Refusal.WRONG_STATE, "No reply is under way. Make an announcement instead."
            )
        self._announce(Announcement(News.REPLY, text))
        await self._break_off()
        return "It has broken off, and is saying that."

    async def _set_goal(self, command: commands.SetGoal) -> str:
        status = await self._direct(goals.ReadOperatorGoal(command.text))
        if not (mention := status.result):
            is_unknown = status.reason is Reason.INSUFFICIENT_CONTEXT
            raise Rejected(
                Refusal.UNKNOWN if is_unknown else Refusal.NOT_POSSIBLE,
                "It found nothing on that in the documents. Give the very sentence to say.",
            )
        if command.minutes:
            until = self._operator_state.control_store.now() + timedelta(minutes=command.minutes)
            mention = replace(mention, until=until)
        before = self._orders.standing.mentions
        others = tuple(each for each in before if each.line != mention.line)
        if len(others) >= MAX_GOALS:
            raise Rejected(
                Refusal.NOT_POSSIBLE, f"It has {MAX_GOALS} mentions already. Drop them first."
            )
        self._orders.change(mentions=(mention, *others))
        if not await self._operator_state.send_goals():
            self._orders.change(mentions=before)
            raise Rejected(
                Refusal.NOT_POSSIBLE, "It mentions nothing until you turn social.goals on."
            )
        self._control.reconsider()
        until_text = f"{mention.until:%Y-%m-%d %H:%M}"
        return await self._saved(f'Until {until_text} it tells each visitor: "{mention.line}"')

    def _rule_on(self, number: int, allows: bool) -> str:
        for pending in self._operator_state.approvals.waiting:
            if pending.number == number:
                pending.ruling.set_result(allows)
                return f"The {pending.kind} is {'allowed' if allows else 'denied'}."
        raise Rejected(Refusal.UNKNOWN, f"Request {number} is no longer waiting for approval.")

    async def _rule_on_all(self, name: str, allows: bool) -> str:
        denied = self._orders.standing.denied
        names = [*(deed.value for deed in ActionKind if deed is not ActionKind.PULSE), *self._lines]
        if name not in (*names, *denied):
            raise Rejected(
                Refusal.UNKNOWN, f"There is no action {name!r}. Choose from {', '.join(names)}."
            )
        deed = _DEEDS.get(name, f"switch {name}")
        self._orders.change(denied=denied - {name} if allows else denied | {name})
        return await self._saved(f"It may {'now' if allows else 'no longer'} {deed}.")

    async def _pulse(self, line: str) -> str:
        self._must_be_running()
        if line not in self._lines:
            raise Rejected(Refusal.UNKNOWN, f"There is no line {line!r} under [lines].")
        if obstacle := await self._operator_state.actions.attempt(
            Action(ActionKind.PULSE, line), Asker.OPERATOR
        ):
            raise Rejected(Refusal.NOT_POSSIBLE, f"It was not switched: {obstacle.why}.")
        return f"It has switched {line}."

    async def _attend(self, track: int | None) -> str:
        self._must_be_running()
        if track is not None and track not in self._station.visit.presence.present:
            raise Rejected(Refusal.UNKNOWN, f"Person {track} is not in view.")
        await self._station.attend(track)
        return f"It answers {'everyone' if track is None else 'only that person, until they go'}."
