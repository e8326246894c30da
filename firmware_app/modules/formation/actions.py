"""Carries out the actions that control has permitted."""

from firmware_app.contracts.actions import Action, ActionKind, Outputs
from firmware_app.contracts.control import GoalFailed, Reason
from firmware_app.contracts.response import FinalResponse
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.touch.panel import Panel


class ActionRunner:
    def __init__(
        self, face_state: FaceState, screen: Panel | None, outputs: Outputs, clock: Clock
    ) -> None:
        self._face_state = face_state
        self._screen = screen
        self._outputs = outputs
        self._clock = clock

    def perform(self, action: Action, response: FinalResponse | None) -> None:
        if action.deed is ActionKind.SHOW and response and self._screen:
            response.may_show_place = True
            self._screen.show(response.visible)
        elif action.deed is ActionKind.POINT and response:
            self._face_state.point(response.showing.degrees, self._clock.monotonic())
        elif not (action.deed is ActionKind.PULSE and self._outputs.pulse(action.target)):
            raise GoalFailed(Reason.PARTNER_UNAVAILABLE)

    def desist(self) -> None:
        self._face_state.point(None)
        self._outputs.release()
