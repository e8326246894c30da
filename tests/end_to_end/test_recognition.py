import asyncio
import json
import subprocess

import onnxruntime
import soxr

from firmware_app.contracts.percepts import SpeechPaused
from firmware_app.engines.loading import open_recogniser
from firmware_app.engines.piper import PiperSpeaker
from firmware_app.engines.voiceprint import SpeakerEncoder
from firmware_app.language import language
from tests.social.lobby import Lobby

FOOD = (
    "I like a good thick soup with fresh bread and then a slice of lemon cake to follow it, "
    "and on a cold day I like nothing better than a big plate of beans and baked potatoes."
)
CLAIM = (
    "Hello, my name is David and I have been here before. "
    "It took a good while to get here on the bus through all of that rain."
)
DAVID, STRANGER = 0.9, 1.45  # of the pitch of Usher's own voice


def test_a_voice_is_learnt_and_known_again_and_another_is_not(rig, paths):
    """Real speech, recognition and voiceprints, on virtual time."""
    onnxruntime.set_seed(0)  # or Piper says each line differently every time
    piper, lobby = PiperSpeaker(paths.voice, threads=2), Lobby(rig)
    rig.recogniser, rig.meter = open_recogniser(paths.hear, 2), SpeakerEncoder(paths.voiceprint)

    async def say(pitch, *lines):
        for line in lines:
            speech = piper.speak(line, 1 / pitch)
            rig.begin_speech()
            await asyncio.sleep(1)
            samples = soxr.resample(speech.samples, speech.rate * pitch, 16_000)
            rig.modules.cues.post(SpeechPaused(samples, rig.clock.now, final=True))
            await asyncio.sleep(20)
        return rig.modules.known_visitors.subject

    async def first_visit():
        lines = ("Could you please remember me?", "Yes, I agree.", "My name is David.", FOOD)
        subject = await say(DAVID, *lines)
        await lobby.leave()
        return subject

    async def later_visit():
        subjects = [await say(DAVID, CLAIM), await say(STRANGER, FOOD)]
        await lobby.leave()
        return [*subjects, await say(STRANGER, CLAIM)]

    subject = rig.play(first_visit)
    assert subject, rig.all("heard")
    assert rig.play(later_visit) == [subject, None, None], rig.all("heard")
    assert language.line("consent.no_match") in rig.all("said")[-1], rig.all("heard")


def test_a_typist_is_known_again_by_a_code(usher):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [*usher.command, "chat", "--json"]
    with subprocess.Popen(command, env=usher.env, text=True, **pipes) as chat:

        def ask(line):
            print(line, file=chat.stdin, flush=True)
            return json.loads(chat.stdout.readline())

        *_, enrolled = map(ask, ("Remember me", "yes", "noor"))
        assert ask("\nWhat's my name?")["subject"] is None
        assert ask(enrolled["code"])["subject"] == enrolled["subject"]
        assert ask("What's my name?")["text"] == "Your name is Noor."
        held = json.loads(usher("visitors", "export", enrolled["subject"]).stdout)
    assert (held["consent"], held["voiceprint"]) == (
        language.identity.consent(False, 365),
        None,
    )
