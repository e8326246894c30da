"""The standing orders in force, and which command may change the mode to which."""

from dataclasses import replace
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.commands import Mode, Refusal, Rejected, Standing
from firmware_app.modules.control.dispatch import Dispatcher

_SWITCHES = {
    (Mode.RUNNING, "pause"): Mode.PAUSED,
    (Mode.RUNNING, "stop"): Mode.STOPPED,
    (Mode.PAUSED, "resume"): Mode.RUNNING,
    (Mode.PAUSED, "stop"): Mode.STOPPED,
    (Mode.STOPPED, "start"): Mode.RUNNING,
}


def switched(mode: Mode, command: str) -> Mode:
    if (mode, command) not in _SWITCHES:
        raise wrong_state(mode)
    return _SWITCHES[mode, command]


def wrong_state(mode: Mode) -> Rejected:
    ways_out = " or ".join(command for was, command in _SWITCHES if was is mode)
    return Rejected(Refusal.WRONG_STATE, f"Usher is {mode}. You can {ways_out} it.")


class Orders:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._direct = dispatcher.direct
        self.standing = Standing()

    @property
    def is_running(self) -> bool:
        return self.standing.mode is Mode.RUNNING

    def change(self, **changes: Any) -> None:
        """At once: a slow or full disk must not keep a pause waiting."""
        self.standing = replace(self.standing, **changes)

    async def save(self) -> bool:
        return not (await self._direct(goals.SaveOrders(self.standing))).failed
