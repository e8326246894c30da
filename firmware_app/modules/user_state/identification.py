"""Settles who is speaking at each turn, and takes the turns that are about that."""

from collections.abc import Callable
from dataclasses import dataclass

from firmware_app.contracts.identity import (
    Claim,
    Identity,
    Proof,
    Recognition,
    SpeakerCheck,
    Step,
    Utterance,
    VoiceMeter,
    Voiceprint,
    Want,
)
from firmware_app.contracts.language.memory import NEED_PROOF, Asked
from firmware_app.contracts.response import Scripted, Showing, Trust
from firmware_app.contracts.runtime import Clock, Worker
from firmware_app.contracts.speech import Samples
from firmware_app.language import language
from firmware_app.modules.user_state import trust, voices
from firmware_app.modules.user_state.enrolled import ENROLLING, EnrolledVisitors, Means, Outcome
from firmware_app.modules.user_state.enrolling import Enrolling
from firmware_app.modules.user_state.returning import Returning

STEP_S = 120.0  # from the question's start: the consent is said, perhaps repeated, and then read


@dataclass(frozen=True)
class Measuring:
    meter: VoiceMeter
    worker: Worker


class Identification:
    def __init__(
        self,
        enrolled: EnrolledVisitors,
        recognition: Recognition,
        measuring: Measuring | None,
        forbids: Callable[[str], bool],
        clock: Clock,
        *,
        has_screen: bool,
        has_one_typist: bool,
    ) -> None:
        """A typed chat has one typist for a whole visit, whereas anyone may step up to a kiosk."""
        is_on = recognition != "off"
        self._measuring = measuring if is_on else None
        self._meter = meter = self._measuring.meter if self._measuring else None
        self._means = Means(voice=meter is not None, code=is_on and has_screen)
        self._always = recognition == "always"
        self._has_one_typist = has_one_typist
        self._enrolled = enrolled
        self._clock = clock
        self._enrolling = Enrolling(enrolled, self._means, meter, forbids)
        self._returning = Returning(enrolled, self._means, meter)

    def step_of(self, identity: Identity) -> Step | None:
        return identity.step if self._clock.monotonic() <= identity.step_ends_at else None

    async def measure(
        self, identity: Identity, voice: Samples, words: str, after: str
    ) -> Voiceprint | None:
        """Only where the setting allows it for these words. It changes nothing."""
        if not (measuring := self._measuring):
            return None
        step = self.step_of(identity)
        to_keep = bool(step and step.by_voice and step.want in (Want.NAME, Want.SPEECH))
        is_wanted = to_keep or (step and step.want in (Want.WHO, Want.PROOF))
        is_checked = self._always or identity.voices
        if is_wanted or is_checked or _expects_to_be_known(words, after):
            return await measuring.worker.run(lambda: measuring.meter.measure(voice))
        return None

    async def receive(self, identity: Identity, said: Utterance) -> SpeakerCheck:
        if not (self._means.voice or self._means.code):
            refusal = Outcome(language.line("consent.no_codes"))
            return _speaker_check(refusal) if said.code else SpeakerCheck()
        now, evidence = self._clock.monotonic(), trust.evidence_in(identity, said.voiceprint)
        if said.is_spoken:
            trusted = trust.in_spoken(identity, said, evidence, self._meter, now)
        elif self._has_one_typist and identity.claim:
            trusted = Trust.PROVED
        else:
            trusted = trust.in_typed(identity, said, now)
        if not said.percept.text:  # the Repeat button, which leaves an open question open
            return SpeakerCheck(trust=trusted)
        outcome = await self._take(identity, said, trusted)
        if not outcome and evidence and self._always and not identity.claim:
            outcome = await self._returning.guess(evidence, identity.guessed)
        if not outcome:
            return SpeakerCheck(trust=trusted)
        identity.step, identity.step_ends_at = outcome.step, now + STEP_S
        if known := outcome.known:
            proof = Proof.VOICE if outcome.voiceprint else Proof.CODE
            voiceprint = outcome.voiceprint or known.voiceprint
            claim = Claim(known.visitor_id, known.name, proof, now, voiceprint)
            is_another = identity.subject != known.visitor_id
            identity.claim, trusted = trust.claimed(claim, said, now), Trust.PROVED
            if voiceprint:
                identity.voices[known.visitor_id] = identity.claim
            identity.put_off = "" if is_another else identity.put_off
            if identity.put_off:  # it takes a tap, since someone else may have asked for it
                outcome = Outcome(
                    language.line("consent.ask_again"), showing=Showing(choices=(identity.put_off,))
                )
        return _speaker_check(outcome, trusted)

    async def other_records(self, claim: Claim) -> list[str]:
        """Those under the same name and in the same voice, from enrolling more than once."""
        meter, own = self._meter, claim.voiceprint
        if not (meter and own):
            return []
        return [
            each.visitor_id
            for each in await self._enrolled.voices(claim.name)
            if each.voiceprint and voices.match(meter, {each: each.voiceprint}, own)
        ]

    async def _take(self, identity: Identity, said: Utterance, trusted: Trust) -> Outcome | None:
        words, step, identity.step = said.percept.text, self.step_of(identity), None
        if said.code:
            return await self._returning.by_code(said.code)
        put_off, identity.put_off = identity.put_off, ""
        introduction = language.identity.introduction(words, said.after)
        name, wishes, claim = introduction.name, introduction.wishes, identity.claim
        if step and not (step.want is Want.CONSENT and name):
            if step.want not in ENROLLING and self._means.code and "code" in wishes:
                return self._returning.ask_for_code()
            flow = self._enrolling if step.want in ENROLLING else self._returning
            if outcome := await flow.go_on(step, said):
                return outcome
        if said.percept.abusive:
            return None
        sound_of = language.identity.sound_of
        is_known = claim and trusted is not Trust.DOUBTED and sound_of(name) == sound_of(claim.name)
        if name and not is_known:
            return await self._returning.begin(said, name)
        if self._means.code and "code" in wishes:
            return self._returning.ask_for_code()
        request = language.memory.asked_in(words)
        asked = request.asked if request else None
        wants_code = self._means.code and "new_code" in wishes
        if claim and (wants_code or asked in NEED_PROOF):
            # A new code shuts out whoever has the old one, so a proof for something else is none.
            by_voice = said.is_spoken and claim.proof is Proof.VOICE
            is_for_it = by_voice or words == put_off or self._has_one_typist
            if trusted is not Trust.PROVED or (wants_code and not is_for_it):
                identity.claim, identity.put_off = claim.doubted(), words
                return self._ask_for_proof(claim, said)
            if wants_code:
                code = await self._enrolled.replace_code(claim.visitor_id)
                return Outcome(language.line("consent.new_code"), showing=Showing(code=code))
        elif wants_code:
            advice = "consent.lost_code" if self._means.voice else "consent.ask_the_staff"
            return Outcome(language.line(advice))
        to_remember = asked is Asked.REMEMBER_ME or "remember" in wishes
        if claim and trusted is not Trust.DOUBTED:
            return (
                Outcome(language.line("memory.will_remember"))
                if to_remember and asked is not Asked.NAME
                else None
            )
        if asked is Asked.FORGET_ALL:
            return Outcome(
                language.line("consent.to_forget"), showing=Showing(keypad=self._means.code)
            )
        if "recognise" in wishes:
            return await self._returning.begin(said, "")
        return self._enrolling.begin(said) if to_remember else None

    def _ask_for_proof(self, claim: Claim, said: Utterance) -> Outcome:
        ways = []
        if self._means.voice and claim.voiceprint is not None:
            ways.append(
                language.line("consent.ways.longer" if said.is_spoken else "consent.ways.aloud")
            )
        if self._means.code:
            ways.append(language.line("consent.ways.code"))
        please = language.line("consent.prove_it", ways=ways)
        if said.percept.original and self._means.code:
            please = language.line("consent.prove_it_briefly")
        text = f"{language.line('consent.still_you')} {please}"
        return Outcome(text, showing=Showing(keypad=self._means.code))


def _expects_to_be_known(words: str, after: str) -> bool:
    introduction = language.identity.introduction(words, after)
    return "recognise" in introduction.wishes or bool(introduction.name)


def _speaker_check(outcome: Outcome, trusted: Trust = Trust.NONE) -> SpeakerCheck:
    reply = Scripted(outcome.text, outcome.move, off_record=True, showing=outcome.showing)
    return SpeakerCheck(reply, outcome.after_answer, trusted)
