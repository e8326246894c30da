"""Alignment's goal and MCP tool: produce the A-User State and hand it to formation."""

from collections.abc import Callable
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal
from firmware_app.contracts.response import Move
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.social import Disposition
from firmware_app.contracts.state import AUserState, UserState
from firmware_app.modules.alignment import rules


class Alignment:
    def __init__(
        self,
        disposition: Callable[[], Disposition],
        user_state: Partner,
        publish: Callable[[AUserState], None],
        prepare: Callable[[AUserState], None],
    ) -> None:
        """A published state shows at once, and a prepared one when its reply is heard."""
        self._prepare = prepare
        self._disposition = disposition
        self._user_state = user_state
        self._publish = publish
        self.tools = (self.align,)
        publish(rules.resting(disposition()))

    async def pursue(self, goal: Goal[Any]) -> object:
        if not isinstance(goal, goals.ResetState):
            raise TypeError(goal)
        self._publish(rules.resting(self._disposition()))
        return None

    async def align(
        self, dialogue_id: str, move: Move, visitor: UserState | None = None
    ) -> AUserState:
        """Give the A-User State in which to make this move. Without a User State, it asks."""
        visitor = visitor or await self._user_state.ask(
            "current", UserState, dialogue_id=dialogue_id
        )
        state = rules.aligned(self._disposition(), visitor, move)
        self._prepare(state)
        return state
