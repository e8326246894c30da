"""Formation's goals: show what Usher is doing and offers, speak, act, give way, and rehearse."""

from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Differently, Goal, Reason
from firmware_app.contracts.face import Activity
from firmware_app.contracts.panel import Delivery
from firmware_app.contracts.response import Clause
from firmware_app.contracts.settings import Settings
from firmware_app.language import news, phrases
from firmware_app.language.memory import replies
from firmware_app.language.spoken import Pronouncer
from firmware_app.modules.formation.limbs import Limbs
from firmware_app.modules.formation.mouth import Mouth
from firmware_app.modules.formation.stage import Stage
from firmware_app.modules.formation.touch.accompanying import accompanying
from firmware_app.modules.formation.touch.panel import Panel


class Formation:
    def __init__(
        self,
        stage: Stage,
        mouth: Mouth | None,
        limbs: Limbs,
        settings: Settings,
        panel: Panel | None,
    ) -> None:
        """Without a mouth, a reply is text only and is over at once."""
        self._stage = stage
        self._mouth = mouth
        self._limbs = limbs
        self._panel = panel
        self._pronouncer = Pronouncer(settings.speaking.pronunciations)
        self._emergency_message = settings.conduct.emergency_message

    async def pursue(self, goal: Goal[Any]) -> object:
        match goal, self._mouth:
            case goals.Show(activity, heard), mouth:
                self._stage.show(activity, heard)
                if mouth:
                    free = mouth.repertoire.free
                    (free.set if activity is Activity.IDLE else free.clear)()
            case goals.Speak(response), None:
                await response.committed.wait()
                async for text in response:
                    self._stage.set_state(self._stage.coming_state)
                    response.played.append(Clause(text, self._pronouncer.spoken(text)))
            case goals.Speak(response), Mouth() as mouth:
                try:
                    with accompanying(response, self._panel):
                        if not await mouth.speak(response):
                            return Differently(Reason.PARTNER_UNAVAILABLE)
                finally:
                    if response.adjustment and self._panel:
                        self._panel.follow(mouth.delivery)
            case goals.Perform(action, response), _:
                self._limbs.perform(action, response)
            case goals.Desist(), _:
                self._limbs.desist()
            case goals.Post(notice), _:
                self._stage.post(notice)
            case goals.Offer(questions), _ if self._panel:
                self._panel.suggest(questions)
            case goals.ClearScreen(), mouth:
                if mouth:
                    mouth.deliver(Delivery())
                if self._panel:
                    self._panel.reset()
            case goals.Conceal(), _:
                self._stage.show(Activity.IDLE, heard="")
                if self._panel:
                    self._panel.conceal()
            case goals.GiveWay(yielding), Mouth() as mouth:
                mouth.give_way(yielding)
            case goals.Rehearse(texts), Mouth() as mouth:
                fixed = (*phrases.ALL_FIXED, *replies.ALL_FIXED, *news.ALL_FIXED)
                mouth.rehearse((self._emergency_message, *texts, *fixed))
            case _:
                raise TypeError(goal)
        return None
