"""Notes each step of a turn. What could tell of the visitor stays in the visit's memory."""

import itertools
import json
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from firmware_app.contracts.control import Call, Traced
from firmware_app.contracts.control_settings import Retention
from firmware_app.contracts.escalation import Announcement
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Aside, Decision, FinalResponse, Origin, Reply
from firmware_app.contracts.runtime import Clock, Events
from firmware_app.contracts.scene import Verdict
from firmware_app.contracts.storage import Category, Scope, ShortTermStore
from firmware_app.language import language
from firmware_app.modules.control.turn.floor import Turn

MAX_STEPS, MAX_CALLS, MAX_TURNS_IN_MEMORY, MAX_UNSAVED = 200, 40, 50, 500
MAX_CARRIED_CHARACTERS = 400
_MOMENTS = ("first_clause", "speaking")
_WHENEVER = ("action", "approval", "command", "escalation")  # these go with the next turn
_STEPS = {"directive", "status", "mcp", *_MOMENTS, *_WHENEVER}


@dataclass(frozen=True)
class Confidential:
    number: int
    heard: str
    feeling: str
    subject: str | None
    said: str
    personal: tuple[str, ...]
    sections: dict[str, str]
    calls: tuple[Call, ...]


class TurnLog:
    """The finished turns of every station, in one numbering, until they are written."""

    def __init__(self) -> None:
        self.unsaved: deque[Traced] = deque(maxlen=MAX_UNSAVED)
        self.last_number = 0
        self.tracers: list[Tracer] = []

    def mark_saved(self, number: int) -> None:
        while self.unsaved and self.unsaved[0].number <= number:
            self.unsaved.popleft()

    def confidential(self, number: int) -> dict[str, Any]:
        return next(filter(None, (each.confidential(number) for each in self.tracers)), {})


class Tracer:
    """It stands in front of the event log. Dialogue thread only."""

    def __init__(
        self,
        events: Events,
        store: ShortTermStore,
        retention: Retention,
        clock: Clock,
        turn_log: TurnLog,
    ) -> None:
        self._events = events
        self._store = store
        self._retention = retention
        self._clock = clock
        self._steps: deque[tuple[float, str, dict[str, object]]] = deque(maxlen=MAX_STEPS)
        self.turn_log = turn_log
        self.gap_ms: int | None = None  # before the last reply, if that answered speech
        self._silent_at = self._spoke_at = -1.0
        self._waited_ms = 0

    def __call__(self, event: str, at: float, **fields: object) -> None:
        if event in _STEPS:
            self._steps.append((at, event, fields))
        match event, fields:
            case "paused", {"since_ms": int(since_ms)}:
                self._silent_at = at - since_ms / 1000
            case "speaking", _:
                self._spoke_at, self._waited_ms = at, round(1000 * (at - self._silent_at))
        self._events(event, at, **fields)

    def heard(
        self, text: str, verdict: Verdict | None, subject: str | None, addressed: bool
    ) -> None:
        whose = {"track": verdict.talker.track, "why": verdict.why.value} if verdict else {}
        now = self._clock.monotonic()
        self("heard", now, text=text, addressed=addressed, subject=subject, **whose)

    def replied(self, text: str, decision: Decision) -> None:
        """Once the words are known, which is before they have all been said."""
        self("replied", self._clock.monotonic(), text=text, **decision.described())

    def called(self, call: Call) -> None:
        times = {"ms": round(1000 * call.took_s, 2), "working_ms": round(1000 * call.working_s, 2)}
        self(
            "mcp", call.at, server=call.server, tool=call.tool, ok=call.answer is not None, **times
        )
        if call.arguments.get("dialogue_id"):
            self._store.note(Category.TRACE, call, Scope.TEMPORARY)
            self._store.keep_newest(Category.TRACE, MAX_CALLS, Scope.TEMPORARY)

    def close_turn(self, turn: Turn, reply: Reply) -> None:
        self.turn_log.last_number += 1
        number, began_at, by_voice = self.turn_log.last_number, turn.began_at, turn.by_voice
        self.gap_ms = None
        if by_voice and began_at <= self._spoke_at:
            self.gap_ms = self._waited_ms
            self("gap", self._spoke_at, ms=self.gap_ms)
        cause, decision, added = turn.cause, reply.decision, turn.response.added
        private = Confidential(
            number,
            turn.words,
            cause.first_pass.feeling if isinstance(cause, Percept) else "",
            turn.subject,
            reply.text,
            tuple(clause for clause, origin in added if origin is Origin.PERSONAL),
            decision.sections,
            tuple(self._store.notes(Category.TRACE, Call, Scope.TEMPORARY)),
        )
        self._store.note(Category.TRACE, private)
        self._store.keep_newest(Category.TRACE, MAX_TURNS_IN_MEMORY)
        kept = {
            "said": _fit_to_keep(turn.response, self._told_of_them()),
            "cause": _cause(turn, by_voice),
            "move": decision.move.value,
            "by_staff": decision.by_staff,
            "interrupted": reply.interrupted,
            "sources": decision.described()["sources"],
        }
        working = {
            "perceived": _perceived(cause) if isinstance(cause, Percept) else {},
            "sections": list(decision.sections),
            **self._timeline(began_at),
        }
        if self._retention.replies_days:
            at = self._clock.local().replace(microsecond=0)
            working = working if self._retention.trace_days else {}
            self.turn_log.unsaved.append(Traced(number, at, kept, working))

    def confidential(self, number: int) -> dict[str, Any]:
        """Empty once the turn's visit is over."""
        for each in self._store.notes(Category.TRACE, Confidential):
            if each.number == number:
                shown = ("heard", "feeling", "subject", "said", "sections")
                calls = [_carried(call) for call in each.calls]
                return {name: getattr(each, name) for name in shown} | {"calls": calls}
        return {}

    def _told_of_them(self) -> list[str]:
        """All that the model may have read about the visitor."""
        return [
            text
            for each in self._store.notes(Category.TRACE, Confidential)
            for text in (each.heard, *each.personal, *_about_them(each))
        ]

    def _timeline(self, began_at: float) -> dict[str, Any]:
        steps: list[dict[str, Any]] = []
        directives: dict[object, dict[str, Any]] = {}
        timings = {"ended_ms": round(1000 * (self._clock.monotonic() - began_at))}
        for at, event, fields in sorted(self._steps, key=lambda step: step[0]):
            at_ms = round(1000 * (at - began_at), 1)
            if at < began_at and event not in _WHENEVER:
                continue
            if event in _MOMENTS:
                timings[f"{event}_ms"] = round(at_ms)
            elif event != "status":
                steps.append({"at_ms": at_ms, "step": event, **fields})
                directives[fields.get("id")] = steps[-1]
            elif step := directives.get(fields["id"], {}):
                step |= {**fields, "ms": round(at_ms - step["at_ms"], 1)}
        self._steps.clear()
        return {"steps": steps, "timings": timings}


def _fit_to_keep(response: FinalResponse, about_them: Sequence[str]) -> str:
    """What was played of it, without what it repeats of the visitor or recalls about them."""
    kept = []
    for clause, (whole, origin) in zip(response.played, response.added, strict=False):
        if origin is Origin.PUBLIC or any(
            whole in line for line in language.lines("memory.common")
        ):
            kept.append(clause.text)
        elif origin is Origin.FREE:
            kept.append(language.safety.without_echoes(clause.text, about_them))
        else:
            kept.append(language.line("console.withheld"))
    return " ".join(text for text, _ in itertools.groupby(kept))


def _about_them(turn: Confidential) -> list[str]:
    return [text for name, text in turn.sections.items() if name != "personality" and turn.subject]


def _cause(turn: Turn, by_voice: bool) -> str:
    match turn.cause:
        case Percept():
            return "speech" if by_voice else "typing"
        case Aside():
            return "opener"
        case Announcement(news):
            return f"announcement ({news})"
    return "repair"


def _perceived(percept: Percept) -> dict[str, object]:
    scene = percept.scene
    return {
        "words": len(percept.text.split()),
        "faces": None if scene.figures is None else len(scene.figures),
        "addressed": scene.verdict.why.value if scene.verdict else None,
        "finished": round(percept.finished, 2),
    }


def _carried(call: Call) -> dict[str, str]:
    def brief(value: object) -> str:
        return json.dumps(to_jsonable_python(value), ensure_ascii=False)[:MAX_CARRIED_CHARACTERS]

    asked = {name: value for name, value in call.arguments.items() if name != "dialogue_id"}
    return {
        "tool": f"{call.server}.{call.tool}",
        "asked": brief(asked),
        "answer": brief(call.answer),
    }
