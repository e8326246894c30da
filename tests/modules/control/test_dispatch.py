import asyncio

import pytest

from firmware_app.contracts import goals
from firmware_app.contracts.control import (
    Differently,
    Goal,
    GoalFailed,
    Instruction,
    Module,
    Reason,
)
from firmware_app.modules.control.dispatch import Dispatcher
from tests import virtual


class Receiver:
    def __init__(self, takes_s=0, result=None):
        self.takes_s, self.result = takes_s, result

    async def pursue(self, goal):
        await asyncio.sleep(self.takes_s)
        if isinstance(self.result, Exception):
            raise self.result
        return self.result


@pytest.mark.parametrize(
    ("receiver", "outcome", "reason"),
    [
        (Receiver(), "achieved", None),
        (Receiver(result=Differently(Reason.FAILED)), "achieved_differently", "failed"),
        (Receiver(result=GoalFailed(Reason.NOT_PERMITTED)), "not_achieved", "not_permitted"),
        (Receiver(result=ZeroDivisionError()), "not_achieved", "failed"),
        (Receiver(takes_s=9), "not_achieved", "deadline_exceeded"),
    ],
)
@pytest.mark.parametrize("cancelled", [False, True])
def test_every_directive_gets_one_status(receiver, outcome, reason, cancelled):
    clock, events = virtual.ManualClock(), []
    dispatcher = Dispatcher(
        {Module.ALIGNMENT: receiver}, clock, lambda event, at, **rest: events.append((event, rest))
    )

    async def direct():
        task = asyncio.create_task(dispatcher.direct(goals.ResetState(), deadline_s=2))
        await asyncio.sleep(0)
        if cancelled:
            task.cancel()
        await asyncio.wait([task])

    virtual.run(clock, direct())
    if cancelled:
        outcome, reason = "not_achieved", "cancelled"
    assert events == [
        ("directive", {"id": 1, "instruction": "AFR", "module": "PAL", "goal": "ResetState"}),
        ("status", {"id": 1, "outcome": outcome, "reason": reason}),
    ]


def test_a_goal_cannot_go_to_a_module_that_may_not_receive_it():
    with pytest.raises(TypeError, match="BKN may not receive PEC"):

        class Wrong(Goal[None], instruction=Instruction.PEC, module=Module.REASONING):
            pass
