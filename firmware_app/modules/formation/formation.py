"""Formation's goals: show Usher's activity and offers, speak, act, give way, and cache speech."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.actions import Action, ActionKind, Outputs
from firmware_app.contracts.control import Differently, Goal, GoalFailed, Reason
from firmware_app.contracts.face import Activity
from firmware_app.contracts.panel import Delivery
from firmware_app.contracts.response import Clause, FinalResponse
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.reply_player import ReplyPlayer, as_spoken
from firmware_app.modules.formation.touch.attract import listings
from firmware_app.modules.formation.touch.panel import Panel

CACHED_LINES = (
    "talk.sentence_ending",
    "memory.common",
    "staff.lead_ins",
    "staff.done",
    "staff.cannot_look_up",
)
# The character's lines that most visits hear, which are made ready before the rest.
COMMON_KINDS = (
    *("opener", "greeting", "name", "how_are_you", "thanks", "farewell", "assent"),
    *("dont_know", "ask_again", "off_topic", "asks_if_ai"),
)


class Formation:
    def __init__(
        self,
        face_state: FaceState,
        player: ReplyPlayer | None,
        outputs: Outputs,
        clock: Clock,
        settings: Settings,
        panel: Panel | None,
        has_screen: bool,
    ) -> None:
        """Without a player, a reply is text only and is over at once."""
        self._face_state = face_state
        self._player = player
        self._outputs = outputs
        self._clock = clock
        self._panel = panel
        self._screen = panel if has_screen else None
        self._pronouncer = language.speech.pronouncer(settings.speaking.pronunciations)
        self._emergency_message = settings.conduct.emergency_message
        self._persona = settings.persona

    async def pursue(self, goal: Goal[Any]) -> object:
        match goal, self._player:
            case goals.ShowActivity(activity, heard), player:
                self._face_state.show(activity, heard)
                if player:
                    free = player.speech_cache.free
                    (free.set if activity is Activity.IDLE else free.clear)()
            case goals.Speak(response), None:
                await response.committed.wait()
                async for text in response:
                    self._face_state.set_state(self._face_state.coming_state)
                    spoken = as_spoken(text, response.language_of(text), self._pronouncer)
                    response.played.append(Clause(text, spoken))
            case goals.Speak(response), ReplyPlayer() as player:
                try:
                    with _accompanying(response, self._panel):
                        if not await player.speak(response):
                            return Differently(Reason.PARTNER_UNAVAILABLE)
                finally:
                    if response.adjustment and self._panel:
                        self._panel.follow(player.delivery)
            case goals.PerformAction(action, response), _:
                self._perform(action, response)
            case goals.StopActions(), _:
                self._face_state.point(None)
                self._outputs.release()
            case goals.ShowNotice(notice), _:
                self._face_state.post(notice)
            case goals.ShowLanguage(code), _:
                if self._panel:
                    self._panel.speak_in(code)
            case goals.ShowSuggestions(questions, events, translated), _ if self._panel:
                self._panel.suggest(questions, translated)
                self._panel.advertise(
                    listings(events, self._clock.local(), self._clock.monotonic())
                )
            case goals.ClearScreen(), player:
                if player:
                    player.deliver(Delivery())
                if self._panel:
                    self._panel.reset()
            case goals.HideLastReply(), _:
                self._face_state.show(Activity.IDLE, heard="")
                if self._panel:
                    self._panel.conceal()
            case goals.GiveWay(yielding), ReplyPlayer() as player:
                player.give_way(yielding)
            case goals.CacheSpeech(texts), ReplyPlayer() as player:
                fixed = (line for key in CACHED_LINES for line in language.lines(key))
                kinds = dict.fromkeys((*COMMON_KINDS, *LINE_KINDS))
                written = (language.character.lines(self._persona, kind) for kind in kinds)
                first = self._emergency_message, *language.lines("talk.fillers")
                player.cache((*first, *texts, *fixed, *chain(*written)))
            case _:
                raise TypeError(goal)
        return None

    def _perform(self, action: Action, response: FinalResponse | None) -> None:
        if action.deed is ActionKind.SHOW and response and self._screen:
            response.may_show_place = True
            self._screen.show(response.visible)
        elif action.deed is ActionKind.POINT and response:
            self._face_state.point(response.showing.degrees, self._clock.monotonic())
        elif not (action.deed is ActionKind.PULSE and self._outputs.pulse(action.target)):
            raise GoalFailed(Reason.PARTNER_UNAVAILABLE)


@contextmanager
def _accompanying(response: FinalResponse, panel: Panel | None) -> Iterator[None]:
    """Puts what goes with a reply on the screen, in step with its words, while it is spoken."""
    if not panel:
        yield
        return
    opening = asyncio.create_task(_open(response, panel))
    try:
        yield
    finally:
        opening.cancel()
    showing = response.visible
    is_settled = response.leaves_screen or showing.occupies or showing.yes_or_no or showing.choices
    if not is_settled and language.speech.ends_in_yes_or_no(response.played_meaning):
        panel.show(replace(showing, yes_or_no=True))


async def _open(response: FinalResponse, panel: Panel) -> None:
    await response.committed.wait()
    await response.opened.wait()
    is_up = response.showing.place and panel.showing == response.showing  # or it would blink
    if not (response.leaves_screen or is_up):
        panel.show(response.visible)
