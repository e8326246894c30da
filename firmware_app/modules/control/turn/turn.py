"""A turn from top to bottom: hear, decide who spoke, answer and speak, follow up, and close.

Work on a reply begins on a guess, at the first pause. Nothing of it is heard, shown or kept until
the turn is committed.
"""

import asyncio
from contextlib import aclosing
from dataclasses import replace

from firmware_app.contracts import goals
from firmware_app.contracts.commands import Autonomy
from firmware_app.contracts.control import Reason
from firmware_app.contracts.escalation import Announcement, News
from firmware_app.contracts.face import Activity
from firmware_app.contracts.identity import SpeakerCheck, Utterance
from firmware_app.contracts.percepts import Overheard, Percept, SpeechBegan
from firmware_app.contracts.response import Aside, Decision, FinalResponse, Move, Reply, Trust
from firmware_app.contracts.sound import Yielding
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.state import UserState
from firmware_app.language import language
from firmware_app.modules.control.cues import Wake
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.turn.first_words import FirstWords
from firmware_app.modules.control.turn.floor import UNDECIDED, Cause, Turn
from firmware_app.modules.control.turn.follow_up import FollowUp
from firmware_app.modules.control.turn.listening import Listening
from firmware_app.modules.control.visit.lifecycle import Visits

ANSWER_DEADLINE_S, SHORTER_DEADLINE_S = 20.0, 5.0
# From the start of thinking. The longest wait for approval and the slowest reply both fit.
SPEAK_DEADLINE_S = 300.0


class Turns:
    def __init__(self, station: Station, visits: Visits) -> None:
        self._station, self._visits = station, visits
        self._direct, self._floor = station.dispatcher.direct, station.floor
        self._clock, self._tracer = station.clock, station.tracer
        self._listening, self._follow_up = Listening(station), FollowUp(station)

    # 1. Hear.

    async def spoken(self, began: SpeechBegan) -> None:
        """Returns once a reply is under way, or the sound has turned out to need none."""
        guess: Turn | None = None
        read_on = self._visits.reflection.read_on
        first_words = FirstWords(self._station, read_on)
        await self._direct(goals.ShowActivity(Activity.LISTENING))
        try:
            async with aclosing(self._listening.pauses(began, first_words)) as pauses:
                async for words in pauses:
                    if words:
                        guess = self._guess(words.cause, words.in_haste, words.voice)
                        continue
                    await self._drop(guess)  # it was only a breath
                    guess = None
                    if not self._floor.taken:
                        await read_on(first_words.words)
            if turn := guess:
                guess = None
                await self._commit(turn)
            else:
                if first_words.words:  # they were not for Usher, so the model forgets them
                    await read_on()
                await self._floor.give_way(Yielding.NONE)
                resumed = Activity.THINKING if self._floor.taken else Activity.IDLE
                await self._direct(goals.ShowActivity(resumed))
        finally:
            await self._drop(guess)

    async def overheard(self, talk: Overheard) -> None:
        if percept := await self._listening.overhear(talk):
            await self._direct(goals.Prefill(()))
            await self.take(percept, voice=talk.samples)

    async def take(
        self, cause: Cause, in_haste: bool = False, voice: Samples | None = None
    ) -> asyncio.Task[Reply]:
        """A turn that is certain from its start. It cuts into the reply under way."""
        await self._floor.interrupt()
        self._station.visit.answered = None
        return await self._commit(self._guess(cause, in_haste, voice))

    def _guess(self, cause: Cause, in_haste: bool, voice: Samples | None) -> Turn:
        """It takes the speaker for the identified visitor, whose voice is measured meanwhile."""
        visit, code = self._station.visit, ""
        if isinstance(cause, Percept):  # before anything can show, log or keep it
            text, code = language.identity.without_code(cause.text)
            original = language.identity.without_code(cause.original)[0] if cause.original else ""
            cause = replace(cause, text=text, original=original)
        turn = self._begin(cause, SpeakerCheck(trust=Trust.LIKELY), in_haste)
        turn.code, turn.by_voice = code, voice is not None and isinstance(cause, Percept)
        if voice is not None and turn.by_voice and not turn.is_emergency:
            measure = goals.MeasureVoice(voice, turn.words, visit.last_played)
            turn.measuring = asyncio.create_task(self._direct(measure))
        return turn

    def _begin(self, cause: Cause, speaker_check: SpeakerCheck, in_haste: bool = False) -> Turn:
        subject = self._station.visit.identity.subject
        speaker_check = speaker_check if subject else replace(speaker_check, trust=Trust.NONE)
        is_heard = isinstance(cause, Percept)
        turn = Turn(
            cause,
            FinalResponse(initiated=isinstance(cause, Aside | Announcement)),
            subject=None if speaker_check.trust is Trust.DOUBTED else subject,
            speaker_check=speaker_check,
            began_at=self._station.understood_at if is_heard else self._clock.monotonic(),
            in_haste=in_haste,
        )
        theirs = cause.language if isinstance(cause, Percept) else self._station.visit.language
        is_on = theirs in self._station.settings.languages.also
        turn.response.language = theirs if is_on or not speaker_check.reply else ""  # or a name
        turn.response.is_interpreted = is_on and not turn.is_emergency
        turn.response.awaited_since = turn.began_at if is_heard else None
        autonomy = self._station.operator_state.orders.standing.autonomy
        turn.response.held = autonomy is Autonomy.APPROVE_REPLIES and not turn.concerns_staff
        turn.replying = asyncio.create_task(self._reply(turn))
        return turn

    async def _drop(self, guess: Turn | None) -> None:
        if guess:
            guess.cancel()
            await asyncio.wait([guess.replying])
            await self._direct(goals.CloseTurn())

    # 2. Decide who spoke, and commit.

    async def _commit(self, turn: Turn) -> asyncio.Task[Reply]:
        """If Usher has been paused meanwhile, the turn ends unheard."""
        station = self._station
        if turn.is_emergency:  # first of all, so that nothing which follows can keep it back
            self._follow_up.raise_alarm(turn)
        if turn.by_voice and isinstance(turn.cause, Percept):
            self._visits.spoken_to(turn.cause.scene.verdict)
        if station.is_running or turn.concerns_staff:
            turn = await self._for_its_speaker(turn)
        if isinstance(turn.cause, Percept):
            await station.speak_in(turn.response.language)
            self._tracer.heard(turn.heard, turn.cause.scene.verdict, turn.subject, addressed=True)
        # Thinking looks away, which is no way to meet someone.
        activity = Activity.IDLE if turn.response.initiated else Activity.THINKING
        await self._direct(goals.ShowActivity(activity, turn.heard))
        await self._listen(on=False)
        has_left = turn.subject and turn.subject != station.visit.identity.subject
        if (station.is_running or turn.concerns_staff) and not has_left:
            turn.response.committed.set()
        else:
            turn.cancel()
            await self._direct(goals.ShowActivity(Activity.IDLE, heard=""))
        self._floor.take(turn, ending := asyncio.create_task(self._close(turn)))
        return ending

    async def _for_its_speaker(self, guess: Turn) -> Turn:
        """The guess, or a new turn if that was made for someone else."""
        visit = self._station.visit
        if guess.is_emergency:  # whoever it is, they are helped, and nothing is kept of them
            visit.identity.step, guess.subject = None, None
            return guess
        if not (isinstance(guess.cause, Percept) or guess.cause is Move.REPEAT):
            guess.response.trust = guess.speaker_check.trust
            return guess
        try:
            said = Utterance(
                guess.cause if isinstance(guess.cause, Percept) else Percept("", UserState()),
                is_spoken=guess.by_voice,
                voiceprint=(await guess.measuring).result if guess.measuring else None,
                code=guess.code,
                after=visit.last_played,
                present=frozenset(visit.presence.present),
            )
            status = await self._direct(goals.IdentifySpeaker(said))
        except asyncio.CancelledError:
            guess.cancel()
            raise
        speaker_check, turn = status.result or SpeakerCheck(trust=Trust.DOUBTED), guess
        is_theirs = guess.subject == visit.identity.subject and not self._visits.holds_another
        is_doubted = guess.subject and speaker_check.trust is Trust.DOUBTED
        if speaker_check.reply or is_doubted or not is_theirs:
            await self._drop(guess)
            await self._visits.forget_whoever_left()
            turn = self._begin(guess.cause, speaker_check)
            turn.began_at, turn.by_voice = guess.began_at, guess.by_voice
        turn.response.trust = speaker_check.trust if visit.identity.subject else Trust.NONE
        self._visits.note_identity()
        return turn

    # 3. Answer while speaking, and follow up.

    async def _reply(self, turn: Turn) -> None:
        response = turn.response
        async with asyncio.TaskGroup() as group:
            group.create_task(self._direct(goals.Speak(response), SPEAK_DEADLINE_S))
            turn.decision = await self._decide(turn)
            await response.committed.wait()
            turn.decision = await self._follow_up.follow(turn)
            response.close()
            self._tracer.replied(response.text, turn.decision)
            is_theirs = turn.subject == self._station.visit.identity.subject
            is_on_record = response.begun and not turn.decision.off_record
            if turn.by_voice and is_theirs and is_on_record and not response.is_interpreted:
                await self._visits.reflection.read_during(response.text)

    async def _decide(self, turn: Turn) -> Decision:
        cause, response = turn.cause, turn.response
        match cause:
            case Announcement():
                await self._direct(goals.Announce(cause, response))
                is_theirs = cause.news in (News.WORDS, News.REPLY, News.ANSWER)
                return Decision(False, (), {}, True, Move.INFORM, by_staff=is_theirs)
            case Aside():
                opening = goals.SpeakFirst(cause, response, bool(turn.subject))
                return (await self._direct(opening, SHORTER_DEADLINE_S)).result or UNDECIDED
            case Move.CALL_STAFF:
                return Decision(False, (), {}, off_record=True, wish=self._follow_up.CALL)
            case Percept() if cause.is_emergency:
                alarm = goals.AnswerEmergency(cause.concern, response)
                unsaid = Decision(False, (), {}, off_record=True, move=Move.ALERT)
                return (await self._direct(alarm, SHORTER_DEADLINE_S)).result or unsaid
            case Percept() if response.is_interpreted and not cause.original:  # it has failed
                pass
            case Percept() if response.language and not response.is_interpreted:
                theirs = goals.AnswerInTheirLanguage(cause, response)
                return (await self._direct(theirs, SHORTER_DEADLINE_S)).result or UNDECIDED
            case Percept():
                decision = await self._answer(cause, turn)
                if decision or response.begun:
                    return decision or UNDECIDED
        repair = goals.SayFixedLine(cause if isinstance(cause, Move) else Move.APOLOGISE, response)
        failed = Decision(True, (), {}, move=Move.APOLOGISE)
        return (await self._direct(repair, SHORTER_DEADLINE_S)).result or failed

    async def _answer(self, percept: Percept, turn: Turn) -> Decision | None:
        """In full; then without the language model; then without the other modules.

        The model has read the identified visitor's history, so it never answers a doubted turn.
        Nor does it in another language, which the checks on its words cannot read."""
        response, awaits_staff = turn.response, bool(self._station.visit.calls)
        opened = await self._direct(goals.OpenDialogue(percept, turn.subject, turn.in_haste))
        is_doubted = turn.speaker_check.trust is Trust.DOUBTED
        plans = [False] if is_doubted or response.is_interpreted else [True, False]
        for with_model in plans:
            if not opened.result:
                break
            goal = goals.Answer(
                opened.result, response, turn.speaker_check, with_model, awaits_staff
            )
            deadline_s = ANSWER_DEADLINE_S if with_model else SHORTER_DEADLINE_S
            status = await self._direct(goal, deadline_s)
            if status.result or response.begun:
                return status.result
            if status.reason is Reason.PARTNER_UNAVAILABLE:
                break
        plainly = goals.AnswerPlainly(percept, response)
        return (await self._direct(plainly, SHORTER_DEADLINE_S)).result

    # 4. Close.

    async def _close(self, turn: Turn) -> Reply:
        await asyncio.wait([turn.replying])
        station, response = self._station, turn.response
        self._floor.ended_at = self._clock.monotonic()
        reply = Reply(
            response.played_text,
            " ".join(clause.spoken for clause in response.played),
            turn.decision,
            turn.subject,
            interrupted=turn.replying.cancelled(),
            alert=turn.alert,
            language=response.first_language or language.code,
            original=response.showing.original,
            meaning=response.played_meaning,
        )
        if not isinstance(turn.cause, Move):
            station.visit.last_played = response.played_meaning
            played = "" if reply.decision.off_record else response.played_meaning
            await self._direct(goals.AddToHistory(played, response.initiated))
        if response.committed.is_set():
            self._tracer.close_turn(turn, reply)
        await self._direct(goals.CloseTurn())
        await station.post()
        await self._listen(on=True)
        self._visits.note_reply(turn, reply)
        station.cues.add(Wake())
        return reply

    async def _listen(self, on: bool) -> None:
        if self._station.settings.hearing.echo == "half_duplex":
            await self._station.dispatcher.insist(goals.SetListening(on))
