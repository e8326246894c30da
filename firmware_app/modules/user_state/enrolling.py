"""From "remember me" to a record: consent, a name, speech. Only the last step writes anything."""

import logging
from collections.abc import Callable
from dataclasses import replace

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Enrolment, Step, Utterance, VoiceMeter, Voiceprint, Want
from firmware_app.contracts.response import Showing
from firmware_app.language import language
from firmware_app.language.en.conduct import offence
from firmware_app.language.en.memory import consent, introductions
from firmware_app.language.en.memory.introductions import answers, asks_something_else
from firmware_app.language.en.text import split_sentences
from firmware_app.modules.user_state import voices
from firmware_app.modules.user_state.enrolled import EnrolledVisitors
from firmware_app.modules.user_state.steps import Means, Outcome

log = logging.getLogger(__name__)

ASKS_AGAIN = 2
ASKS_FOR_SPEECH_AGAIN = 4


class Enrolling:
    def __init__(
        self,
        register: EnrolledVisitors,
        means: Means,
        meter: VoiceMeter | None,
        forbids: Callable[[str], bool],
    ) -> None:
        self._register = register
        self._means = means
        self._meter = meter
        self._forbids = forbids

    def begin(self, said: Utterance) -> Outcome:
        words = said.percept.text
        if answers(words, "child"):
            return Outcome(language.line("consent.too_young"))
        prefers_code = not said.is_spoken or introductions.requests(words, "no_voice")
        return self._ask_consent(self._means.voice and not (prefers_code and self._means.code))

    async def go_on(self, step: Step, said: Utterance) -> Outcome | None:
        """None if the words are about something else, which ends it."""
        words = said.percept.text
        if answers(words, "child"):
            return Outcome(language.line("consent.too_young"))
        if step.want is Want.CONSENT:
            return self._weigh_consent(step, said)
        if introductions.backs_out(words):
            return Outcome(language.line("consent.not_kept"))
        if answers(words, "no_voice") and step.by_voice:
            if not self._means.code:
                return Outcome(language.line("consent.not_kept"))
            step = replace(step, by_voice=False, voiceprint=None)
        heard = said.voiceprint if step.by_voice else None
        if heard and self._meter and not voices.is_another(self._meter, step.voiceprint, heard):
            step = replace(step, voiceprint=heard.joined(step.voiceprint))
        if step.want is Want.NAME:
            return await self._take_name(step, said)
        if (name := introductions.name_corrected(words)) and self._is_fit(name):
            step = replace(step, name=name)
        if _needs_speech(step) and step.tries < ASKS_FOR_SPEECH_AGAIN:
            return _again(step, language.line("consent.more_speech"), asks_something_else(words))
        return await self._finish(step, words)

    def _ask_consent(self, by_voice: bool, lead: str = "") -> Outcome:
        wording = consent.wording(by_voice, self._register.keep_days)
        step = Step(Want.CONSENT, by_voice, wording, unheard=wording)
        return Outcome(f"{lead} {wording}".lstrip(), step, Showing(notice=wording, yes_or_no=True))

    def _weigh_consent(self, step: Step, said: Utterance) -> Outcome | None:
        words = said.percept.text
        unheard = [each for each in split_sentences(step.unheard) if each not in said.after]
        is_yes = answers(words, "yes")
        if is_yes and not (said.is_spoken and unheard):  # whoever types has the notice before them
            step = replace(step, want=Want.NAME, tries=0)
            keyboard = Showing(keyboard=not said.is_spoken)
            return Outcome(
                f"{language.line('consent.thanks')} {language.line('consent.ask_name')}",
                step,
                keyboard,
            )
        declines = answers(words, "no") or answers(words, "no_voice")
        if declines and step.by_voice and self._means.code:
            return self._ask_consent(False, language.line("consent.instead"))
        if declines or introductions.backs_out(words):
            return Outcome(language.line("consent.not_kept"))
        rest = " ".join(unheard) or language.line("consent.agree")
        if is_yes:
            text = rest
        elif answers(words, "again") or introductions.requests(words, "remember"):
            text = step.wording
        elif answers(words, "unclear"):
            text = f"{language.line('consent.yes_or_no')} {rest}"
        elif answers(words, "about_it") and asks_something_else(words):
            text = f"{language.line('consent.explained')} {rest}"
        else:
            return None
        if step.tries >= ASKS_AGAIN:
            return Outcome(language.line("consent.not_kept"))
        asked = _again(replace(step, unheard=rest), text)
        return replace(asked, showing=Showing(notice=step.wording, yes_or_no=True))

    async def _take_name(self, step: Step, said: Utterance) -> Outcome:
        words = said.percept.text
        name = introductions.name_given(words, was_asked=True)
        is_unfit = (
            said.percept.abusive or offence.MASK in words or (name and not self._is_fit(name))
        )
        if is_unfit or not name:
            digresses = not is_unfit and asks_something_else(words) and not answers(words, "again")
            if step.tries >= ASKS_AGAIN:
                return Outcome(language.line("consent.no_name"), after_answer=digresses)
            return _again(
                step,
                language.line("consent.other_name")
                if is_unfit
                else language.line("consent.ask_name"),
                digresses,
            )
        step = replace(step, want=Want.SPEECH, name=name, tries=0)
        if _needs_speech(step):
            return Outcome(
                language.line("consent.ask_speech", name=name),
                step,
                after_answer=asks_something_else(words),
            )
        return await self._finish(step, words)

    async def _finish(self, step: Step, words: str) -> Outcome:
        voiceprint = None if _needs_speech(step) else step.voiceprint
        if not (voiceprint or self._means.code):
            return Outcome(language.line("consent.no_voice"))
        try:
            if known := await self._enrolled_before(step.name, voiceprint):
                key = known.visitor_id
                code = await self._register.replace_code(key) if self._means.code else ""
            else:
                code = await self._register.free_code() if self._means.code else ""
                known = await self._register.enrol(step.name, step.wording, voiceprint, code)
        except UsherError as error:
            log.warning("%s", error)
            return Outcome(language.line("consent.not_saved"))
        return Outcome(
            consent.enrolled(step.name, bool(voiceprint), bool(code)),
            showing=Showing(code=code),
            after_answer=asks_something_else(words),
            known=known,
            voiceprint=voiceprint,
        )

    async def _enrolled_before(self, name: str, heard: Voiceprint | None) -> Enrolment | None:
        """The name and the voice that would open a record do not make a second one."""
        if not (heard and self._meter):
            return None
        prints = {e: e.voiceprint for e in await self._register.voices(name) if e.voiceprint}
        known = voices.match(self._meter, prints, heard)
        return known if known and await self._register.sign_in(known.visitor_id) else None

    def _is_fit(self, name: str) -> bool:
        return not (introductions.is_unfit(name) or self._forbids(name))


def _needs_speech(step: Step) -> bool:
    return step.by_voice and not (step.voiceprint and step.voiceprint.speech_s >= voices.ENROL_S)


def _again(step: Step, text: str, after_answer: bool = False) -> Outcome:
    return Outcome(text, replace(step, tries=step.tries + 1), after_answer=after_answer)
