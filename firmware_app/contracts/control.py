"""Directives and Statuses, by which control sets a goal, and the trace that a turn leaves."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar, Generic, Protocol, TypeVar, dataclass_transform

R = TypeVar("R")


class Module(StrEnum):
    CONTROL = "AUC"
    CAPTURE = "CXC"
    PROMPTING = "PRC"
    REASONING = "BKN"
    DOMAIN = "DAC"
    USER_STATE = "USR"
    ALIGNMENT = "PAL"
    FORMATION = "AUF"
    STORAGE = "AUS"


class Instruction(StrEnum):
    PEC = "PEC"  # perception and environment capture
    GLA = "GLA"  # goal and language acquisition
    PKQ = "PKQ"  # prompting and knowledge query
    GII = "GII"  # goal and intent interpretation
    PRF = "PRF"  # policy, rights and feasibility
    PCE = "PCE"  # plan construction and execution
    CME = "CME"  # conflict management and escalation
    AFR = "AFR"  # avatar formation and rendering


RECEIVERS = {
    instruction: frozenset(map(Module, modules.split()))
    for instruction, modules in {
        Instruction.PEC: "CXC",
        Instruction.GLA: "CXC DAC",
        Instruction.PKQ: "CXC PRC BKN DAC USR",
        Instruction.GII: "PRC BKN DAC USR PAL",
        Instruction.PRF: "PRC BKN DAC USR PAL AUS",
        Instruction.PCE: "PRC BKN DAC USR PAL AUF AUS",
        Instruction.CME: "PRC BKN DAC USR PAL AUF AUS",
        Instruction.AFR: "PAL AUF",
    }.items()
}


class Outcome(StrEnum):
    ACHIEVED = "achieved"
    ACHIEVED_DIFFERENTLY = "achieved_differently"
    NOT_ACHIEVED = "not_achieved"


class Reason(StrEnum):
    AMBIGUITY_UNRESOLVED = "ambiguity_unresolved"
    PARTNER_UNAVAILABLE = "partner_unavailable"
    CONSTRAINT_CONFLICT = "constraint_conflict"
    INSUFFICIENT_CONTEXT = "insufficient_context"
    DEADLINE_EXCEEDED = "deadline_exceeded"
    NOT_PERMITTED = "not_permitted"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass_transform(frozen_default=True)
class Goal(Generic[R]):
    """Something that one module can achieve, giving an R. Each kind names its one receiver.

    Each kind is made a frozen dataclass. One that holds an array is declared with `eq=False`.
    """

    instruction: ClassVar[Instruction]
    module: ClassVar[Module]

    def __init_subclass__(cls, instruction: Instruction, module: Module, eq: bool = True) -> None:
        if module not in RECEIVERS[instruction]:
            raise TypeError(f"{module} may not receive {instruction}")
        cls.instruction, cls.module = instruction, module
        dataclass(frozen=True, eq=eq)(cls)


@dataclass(frozen=True)
class Directive(Generic[R]):
    id: int
    goal: Goal[R]
    deadline_s: float


@dataclass(frozen=True)
class Status(Generic[R]):
    id: int
    goal: Goal[R]
    outcome: Outcome
    reason: Reason | None = None
    result: R | None = None

    @property
    def failed(self) -> bool:
        return self.outcome is Outcome.NOT_ACHIEVED


@dataclass(frozen=True)
class Differently:
    """What a module returns when it achieved its goal in a lesser way."""

    reason: Reason
    result: object = None


class GoalFailed(Exception):
    """Raised by a module that cannot achieve its goal."""

    def __init__(self, reason: Reason, result: object = None) -> None:
        super().__init__(reason)
        self.reason, self.result = reason, result


class Receiver(Protocol):
    async def pursue(self, goal: Goal[Any]) -> object:
        """Return the goal's result or a Differently, or raise GoalFailed."""


@dataclass(frozen=True)
class Call:
    """One call over MCP. What it carried may hold a visitor's words."""

    server: str
    tool: str
    at: float
    took_s: float
    working_s: float  # of that, inside the tool
    arguments: dict[str, Any]
    answer: object  # None if it failed


@dataclass(frozen=True)
class Traced:
    """Why something was said. All of it may outlast the visit. The dictionaries are plain JSON."""

    number: int
    at: datetime
    reply: dict[str, Any]  # what was said, and its sources
    working: dict[str, Any]  # how that came about; empty once it has expired
