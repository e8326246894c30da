"""Who the visitor is, what the social mind makes of them, and the right to be forgotten."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal, GoalFailed, Reason
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import CurrentVisit, Enrolment, Identity, SpeakerCheck
from firmware_app.contracts.language.memory import Asked
from firmware_app.contracts.response import Trust
from firmware_app.contracts.social import Occasion, Recollection, ReplyStyle, Social
from firmware_app.contracts.social_settings import SocialSettings
from firmware_app.contracts.storage import Noted, Store, Visitor
from firmware_app.language import language
from firmware_app.modules.user_state.identification import Identification

log = logging.getLogger(__name__)

_TO_A_STRANGER = {
    Asked.FORGET_ALL: "memory.nothing_kept",
    Asked.FORGET_ONE: "memory.nothing_kept",
    Asked.EVERYTHING: "memory.nothing_kept",
    Asked.REMEMBER_ME: "memory.cannot_remember",
}


class KnownVisitors:
    def __init__(
        self,
        store: Store,
        social: Social,
        settings: SocialSettings,
        identification: Identification | None = None,
        visit: CurrentVisit | None = None,
        on_erased: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_erased` is called if the visit's own visitor is erased."""
        self._store = store
        self._social = social
        self._settings = settings
        self._on_erased = on_erased
        self._identification = identification
        self._visit = visit
        self.tools = (self.reply_style, self.note_occasion, self.recollect, self.forget_speaker)

    @property
    def _identity(self) -> Identity:
        return self._visit.identity if self._visit else Identity()

    @property
    def subject(self) -> str | None:
        """Who is there, if they are identified and have consented."""
        return self._identity.subject

    async def pursue(self, goal: Goal[Any]) -> object:
        identity = self._identity
        checker = None if identity.declared else self._identification
        match goal:
            case goals.MeasureVoice(voice, words, after):
                return checker and await checker.measure(identity, voice, words, after)
            case goals.IdentifySpeaker(utterance):
                if not checker:
                    return SpeakerCheck(trust=Trust.PROVED if identity.declared else Trust.NONE)
                return await checker.receive(identity, utterance)
            case goals.SetMentions(lines):
                if not self._social.mention(lines):
                    raise GoalFailed(Reason.PARTNER_UNAVAILABLE)
                return None
            case goals.TickSocialMind(save):
                try:
                    if save:
                        await self._expire()
                    opener = await self._social.tick(self.subject, save)
                    # A yes must answer the question that is open, and no other.
                    is_asking = checker and checker.step_of(identity)
                    return None if is_asking else opener
                except UsherError as error:  # a full disk must not stop the conversation
                    log.warning("%s", error)
                    raise GoalFailed(Reason.FAILED) from error
        raise TypeError(goal)

    async def reply_style(self, dialogue_id: str) -> ReplyStyle:
        """Give the way to talk to this visitor."""
        return self._social.reply_style(self.subject)

    async def note_occasion(self, dialogue_id: str, occasion: Occasion) -> Noted:
        """Tell the social mind how heavy a turn was, now that the turn is certain."""
        self._social.record(occasion)
        return Noted(kept=True)

    async def recollect(self, dialogue_id: str, words: str) -> Recollection:
        """Answer a request about the visitor or about Usher's day. It changes nothing."""
        request = language.memory.asked_in(words)
        asked = request.asked if request else None
        if not self.subject and asked in _TO_A_STRANGER:
            return Recollection(language.line(_TO_A_STRANGER[asked]))
        if asked is Asked.FORGET_ALL:
            done = "memory.common.forgotten" if self._identity.declared else "memory.common.erased"
            return Recollection(language.line(done), forgets=True)
        if asked is Asked.REMEMBER_ME:
            return Recollection(language.line("memory.will_remember"))
        return await self._social.recollect(self.subject, words)

    async def forget_speaker(self, dialogue_id: str) -> Noted:
        """Erase the visitor who is there, even if they then interrupt. `kept` means it failed."""
        try:
            await asyncio.shield(self._forget_speaker())
        except UsherError as error:
            log.warning("%s", error)
            return Noted(kept=True)
        return Noted(kept=False)

    async def everyone(self) -> list[Visitor]:
        await self._bring_up_to_date()
        return await self._store.visitors()

    async def one(self, visitor_id: str) -> Visitor | None:
        await self._bring_up_to_date()
        return await self._store.visitor(visitor_id)

    async def enrolment(self, visitor_id: str) -> Enrolment | None:
        return await self._store.enrolment(visitor_id)

    async def forget(self, visitor_id: str) -> bool:
        """Whether there was such a person. Consent goes too, so they go on as a stranger."""
        if was_here := visitor_id == self._identity.declared:
            self._identity.declared, self._identity.is_erased = None, True
            self._on_erased()
        return await self._erase([visitor_id]) or was_here

    async def _forget_speaker(self) -> None:
        subject, claim = self.subject, self._identity.claim
        if subject and claim and self._identification:
            await self._erase([*{subject, *await self._identification.other_records(claim)}])
        elif subject:
            await self.forget(subject)

    async def _erase(self, ids: list[str], have_expired: bool = False) -> bool:
        was_here = await self._let_go(ids)
        count = await self._store.erase_visitors(ids, have_expired)
        if not was_here and await self._let_go(ids):  # recognised while it was under way
            await self._store.erase_visitors(ids)
        return bool(count) or was_here

    async def _let_go(self, ids: list[str]) -> bool:
        identity = self._identity
        if was_here := identity.subject in ids:  # the model has read their sections
            identity.sign_out()
            identity.is_erased = True
            self._on_erased()
        if identity.step and identity.step.guess and identity.step.guess.visitor_id in ids:
            identity.step = None
        for visitor_id in ids:
            identity.voices.pop(visitor_id, None)
            await self._social.forget(visitor_id)
        return was_here

    async def _bring_up_to_date(self) -> None:
        await self._expire()
        await self._social.tick(self.subject, save=True)

    async def _expire(self) -> None:
        if expired := await self._store.lapsed(self._settings.keep_days):
            await self._erase(expired, have_expired=True)
        await self._store.finish_erasing()
