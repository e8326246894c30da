"""Knowing someone again: by name and voice, by code, or by a guess that they confirm.

Until a voice matches, the replies depend only on how much was said, so that they cannot show
whether a name is enrolled.
"""

from dataclasses import replace

from firmware_app.contracts.identity import Enrolment, Step, Utterance, VoiceMeter, Voiceprint, Want
from firmware_app.contracts.response import Move, Showing
from firmware_app.language import language
from firmware_app.modules.user_state import voices
from firmware_app.modules.user_state.enrolled import EnrolledVisitors, Means, Outcome

ASKS_AGAIN = 2


class Returning:
    def __init__(self, enrolled: EnrolledVisitors, means: Means, meter: VoiceMeter | None) -> None:
        self._enrolled = enrolled
        self._means = means
        self._meter = meter
        self._keypad = Showing(keypad=means.code)

    async def begin(self, said: Utterance, name: str) -> Outcome:
        if not self._means.voice or (self._means.code and not said.is_spoken):
            digresses = language.identity.step_reply(said.percept.text).digresses
            return Outcome(language.line("consent.type_code"), None, self._keypad, digresses)
        if not name:
            return Outcome(
                language.line("consent.who"),
                Step(Want.WHO, voiceprint=said.voiceprint),
                self._keypad,
            )
        return await self._check(Step(Want.PROOF, name=name), said)

    def ask_for_code(self) -> Outcome:
        return Outcome(language.line("consent.ask_code"), showing=self._keypad)

    async def go_on(self, step: Step, said: Utterance) -> Outcome | None:
        """None if the words are about something else, which ends it."""
        words = said.percept.text
        reply = language.identity.step_reply(words)
        if step.guess:
            if step.unheard not in said.after or self._is_someone_else(step, said):
                return None
            if language.identity.confirms(words, step.guess.name):
                return await self._welcome(step.guess, step.voiceprint, reply.digresses)
            if "no" in reply.answers:
                return Outcome(language.line("consent.my_mistake"), after_answer=reply.digresses)
            return None
        if "stop" in reply.answers:
            return Outcome(language.line("consent.never_mind"))
        if step.want is Want.PROOF:
            name = reply.corrected_name or step.name
            return await self._check(replace(step, name=name, tries=step.tries + 1), said)
        if name := reply.name:
            return await self._check(replace(step, want=Want.PROOF, name=name), said)
        return None

    async def by_code(self, code: str) -> Outcome:
        if self._enrolled.wrong_codes.are_too_many():
            return Outcome(language.line("consent.too_many"))
        known = await self._enrolled.with_code(code)
        welcome = known and await self._welcome(known, None, after_answer=False)
        return welcome or Outcome(language.line("consent.wrong_code"), showing=self._keypad)

    async def guess(self, heard: Voiceprint, asked: set[str]) -> Outcome | None:
        """Nobody is asked about twice in a visit."""
        known = self._best(await self._enrolled.voices(), heard, unasked=True)
        if not known or not known.name or known.visitor_id in asked:
            return None
        asked.add(known.visitor_id)
        question = language.line("consent.is_that", name=known.name)
        step = Step(Want.CONFIRMATION, unheard=question, voiceprint=heard, guess=known)
        return Outcome(question, step, Showing(yes_or_no=True), after_answer=True)

    async def _check(self, step: Step, said: Utterance) -> Outcome:
        heard = said.voiceprint.joined(step.voiceprint) if said.voiceprint else step.voiceprint
        digresses = language.identity.step_reply(said.percept.text).digresses
        failures, sound = self._enrolled.failed_claims, language.identity.sound_of(step.name)
        if heard and not failures.are_too_many(sound):
            known = self._best(await self._enrolled.voices(step.name), heard)
            if known and (welcome := await self._welcome(known, heard, digresses)):
                return welcome
        if not (heard and heard.speech_s >= voices.PROOF_S) and step.tries < ASKS_AGAIN:
            return Outcome(
                language.line("consent.prove"),
                replace(step, voiceprint=heard),
                self._keypad,
                digresses,
            )
        failures.add(sound)
        text = language.line("consent.no_match")
        if self._means.code:
            text = f"{text} {language.line('consent.type_code')}"
        return Outcome(text, None, self._keypad, digresses)

    def _is_someone_else(self, step: Step, said: Utterance) -> bool:
        meter, heard = self._meter, said.voiceprint
        return bool(meter and heard and voices.is_another(meter, step.voiceprint, heard))

    def _best(
        self, among: list[Enrolment], heard: Voiceprint, unasked: bool = False
    ) -> Enrolment | None:
        prints = {each: each.voiceprint for each in among if each.voiceprint}
        return voices.match(self._meter, prints, heard, unasked) if self._meter else None

    async def _welcome(
        self, known: Enrolment, heard: Voiceprint | None, after_answer: bool
    ) -> Outcome | None:
        if not await self._enrolled.sign_in(known.visitor_id):
            return None
        today = known.voiceprint.joined(heard) if known.voiceprint and heard else None
        text = language.line("memory.known_again", name=known.name)
        return Outcome(
            text, after_answer=after_answer, move=Move.GREET, known=known, voiceprint=today
        )
