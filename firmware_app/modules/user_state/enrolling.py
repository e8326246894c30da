"""From "remember me" to a record: consent, a name, speech. Only the last step writes anything."""

import logging
from collections.abc import Callable
from dataclasses import replace

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Enrolment, Step, Utterance, VoiceMeter, Voiceprint, Want
from firmware_app.contracts.language.identity import StepReply, Wish
from firmware_app.contracts.language.safety import MASK
from firmware_app.contracts.response import Showing
from firmware_app.language import language, phrasebooks
from firmware_app.modules.user_state import voices
from firmware_app.modules.user_state.enrolled import EnrolledVisitors, Means, Outcome

log = logging.getLogger(__name__)

ASKS_AGAIN = 2
ASKS_FOR_SPEECH_AGAIN = 4


class Enrolling:
    def __init__(
        self,
        enrolled: EnrolledVisitors,
        means: Means,
        meter: VoiceMeter | None,
        forbids: Callable[[str], bool],
    ) -> None:
        self._enrolled = enrolled
        self._means = means
        self._meter = meter
        self._forbids = forbids

    def begin(self, said: Utterance) -> Outcome:
        if "child" in language.identity.step_reply(said.percept.text).answers:
            return Outcome(language.line("consent.too_young"))
        prefers_code = not said.is_spoken or "no_voice" in _wishes(said)
        return self._ask_consent(self._means.voice and not (prefers_code and self._means.code))

    async def go_on(self, step: Step, said: Utterance) -> Outcome | None:
        """None if the words are about something else, which ends it."""
        reply = language.identity.step_reply(said.percept.text)
        if "child" in reply.answers:
            return Outcome(language.line("consent.too_young"))
        if step.want is Want.CONSENT:
            return self._weigh_consent(step, said, reply)
        if reply.backs_out:
            return Outcome(language.line("consent.not_kept"))
        if "no_voice" in reply.answers and step.by_voice:
            if not self._means.code:
                return Outcome(language.line("consent.not_kept"))
            step = replace(step, by_voice=False, voiceprint=None)
        heard = said.voiceprint if step.by_voice else None
        if heard and self._meter and not voices.is_another(self._meter, step.voiceprint, heard):
            step = replace(step, voiceprint=heard.joined(step.voiceprint))
        if step.want is Want.NAME:
            return await self._take_name(step, said, reply)
        if (name := reply.corrected_name) and self._is_fit(name):
            step = replace(step, name=name)
        if _needs_speech(step) and step.tries < ASKS_FOR_SPEECH_AGAIN:
            return _again(step, language.line("consent.more_speech"), reply.digresses)
        return await self._finish(step, reply.digresses)

    def _ask_consent(self, by_voice: bool, lead: str = "") -> Outcome:
        wording = language.identity.consent(by_voice, self._enrolled.keep_days)
        step = Step(Want.CONSENT, by_voice, wording, unheard=wording)
        return Outcome(f"{lead} {wording}".lstrip(), step, Showing(notice=wording, yes_or_no=True))

    def _weigh_consent(self, step: Step, said: Utterance, reply: StepReply) -> Outcome | None:
        sentences = language.text.split_sentences(step.unheard)
        unheard = [each for each in sentences if each not in said.after]
        is_yes = "yes" in reply.answers
        if is_yes and not (said.is_spoken and unheard):  # whoever types has the notice before them
            step = replace(step, want=Want.NAME, tries=0)
            if said.percept.original:  # what is stored is what they agreed to
                book = phrasebooks[said.percept.language]
                theirs = book.consent(step.by_voice, self._enrolled.keep_days)
                step = replace(step, wording=" ".join(theirs))
            keyboard = Showing(keyboard=not said.is_spoken)
            return Outcome(
                f"{language.line('consent.thanks')} {language.line('consent.ask_name')}",
                step,
                keyboard,
            )
        declines = "no" in reply.answers or "no_voice" in reply.answers
        if declines and step.by_voice and self._means.code:
            return self._ask_consent(False, language.line("consent.instead"))
        if declines or reply.backs_out:
            return Outcome(language.line("consent.not_kept"))
        rest = " ".join(unheard) or language.line("consent.agree")
        if is_yes:
            text = rest
        elif "again" in reply.answers or "remember" in _wishes(said):
            text = step.wording
        elif "unclear" in reply.answers:
            text = f"{language.line('consent.yes_or_no')} {rest}"
        elif "about_it" in reply.answers and reply.digresses:
            text = f"{language.line('consent.explained')} {rest}"
        else:
            return None
        if step.tries >= ASKS_AGAIN:
            return Outcome(language.line("consent.not_kept"))
        asked = _again(replace(step, unheard=rest), text)
        return replace(asked, showing=Showing(notice=step.wording, yes_or_no=True))

    async def _take_name(self, step: Step, said: Utterance, reply: StepReply) -> Outcome:
        words, name = said.percept.text, reply.name
        is_unfit = said.percept.abusive or MASK in words or (name and not self._is_fit(name))
        if is_unfit or not name:
            digresses = not is_unfit and reply.digresses and "again" not in reply.answers
            if step.tries >= ASKS_AGAIN:
                return Outcome(language.line("consent.no_name"), after_answer=digresses)
            text = language.line("consent.other_name" if is_unfit else "consent.ask_name")
            return _again(step, text, digresses)
        step = replace(step, want=Want.SPEECH, name=name, tries=0)
        if _needs_speech(step):
            return Outcome(
                language.line("consent.ask_speech", name=name),
                step,
                after_answer=reply.digresses,
            )
        return await self._finish(step, reply.digresses)

    async def _finish(self, step: Step, digresses: bool) -> Outcome:
        voiceprint = None if _needs_speech(step) else step.voiceprint
        if not (voiceprint or self._means.code):
            return Outcome(language.line("consent.no_voice"))
        try:
            if known := await self._enrolled_before(step.name, voiceprint):
                key = known.visitor_id
                code = await self._enrolled.replace_code(key) if self._means.code else ""
            else:
                code = await self._enrolled.free_code() if self._means.code else ""
                known = await self._enrolled.enrol(step.name, step.wording, voiceprint, code)
        except UsherError as error:
            log.warning("%s", error)
            return Outcome(language.line("consent.not_saved"))
        return Outcome(
            confirmation(step.name, bool(voiceprint), bool(code)),
            showing=Showing(code=code),
            after_answer=digresses,
            known=known,
            voiceprint=voiceprint,
        )

    async def _enrolled_before(self, name: str, heard: Voiceprint | None) -> Enrolment | None:
        """The name and the voice that would open a record do not make a second one."""
        if not (heard and self._meter):
            return None
        prints = {e: e.voiceprint for e in await self._enrolled.voices(name) if e.voiceprint}
        known = voices.match(self._meter, prints, heard)
        return known if known and await self._enrolled.sign_in(known.visitor_id) else None

    def _is_fit(self, name: str) -> bool:
        return not (language.identity.is_unfit(name) or self._forbids(name))


def confirmation(name: str, by_voice: bool, with_code: bool) -> str:
    lines = [language.line("consent.enrolled", name=name)]
    if by_voice:
        lines.append(language.line("consent.next_time"))
    if with_code:
        lines.append(language.line("consent.keep_spare_code" if by_voice else "consent.keep_code"))
    return " ".join(lines)


def _wishes(said: Utterance) -> frozenset[Wish]:
    return language.identity.introduction(said.percept.text, said.after).wishes


def _needs_speech(step: Step) -> bool:
    return step.by_voice and not (step.voiceprint and step.voiceprint.speech_s >= voices.ENROL_S)


def _again(step: Step, text: str, after_answer: bool = False) -> Outcome:
    return Outcome(text, replace(step, tries=step.tries + 1), after_answer=after_answer)
