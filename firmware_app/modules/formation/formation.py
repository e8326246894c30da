"""Formation's goals: show Usher's activity and offers, speak, act, give way, and cache speech."""

from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Differently, Goal, Reason
from firmware_app.contracts.face import Activity
from firmware_app.contracts.panel import Delivery
from firmware_app.contracts.response import Clause
from firmware_app.contracts.settings import Settings
from firmware_app.language import language
from firmware_app.modules.formation.actions import ActionRunner
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.reply_player import ReplyPlayer
from firmware_app.modules.formation.touch.accompanying import accompanying
from firmware_app.modules.formation.touch.panel import Panel

CACHED_LINES = (
    "talk.sentence_ending",
    "talk.cannot_confirm",
    "talk.all_right",
    "talk.banned_topic",
    "talk.small_talk",
    "talk.repairs",
    "talk.for_concerns",
    "memory.common",
    "staff.lead_ins",
    "staff.done",
    "staff.cannot_look_up",
)


class Formation:
    def __init__(
        self,
        face_state: FaceState,
        player: ReplyPlayer | None,
        action_runner: ActionRunner,
        settings: Settings,
        panel: Panel | None,
    ) -> None:
        """Without a player, a reply is text only and is over at once."""
        self._face_state = face_state
        self._player = player
        self._action_runner = action_runner
        self._panel = panel
        self._pronouncer = language.speech.pronouncer(settings.speaking.pronunciations)
        self._emergency_message = settings.conduct.emergency_message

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
                    response.played.append(Clause(text, self._pronouncer.spoken(text)))
            case goals.Speak(response), ReplyPlayer() as player:
                try:
                    with accompanying(response, self._panel):
                        if not await player.speak(response):
                            return Differently(Reason.PARTNER_UNAVAILABLE)
                finally:
                    if response.adjustment and self._panel:
                        self._panel.follow(player.delivery)
            case goals.PerformAction(action, response), _:
                self._action_runner.perform(action, response)
            case goals.StopActions(), _:
                self._action_runner.desist()
            case goals.ShowNotice(notice), _:
                self._face_state.post(notice)
            case goals.ShowSuggestions(questions), _ if self._panel:
                self._panel.suggest(questions)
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
                player.cache((self._emergency_message, *texts, *fixed))
            case _:
                raise TypeError(goal)
        return None
