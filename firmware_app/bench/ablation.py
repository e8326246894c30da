"""For each social capability, a scenario in which switching it off should be noticed."""

import itertools
import re
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from firmware_app.app.startup import Appliance, Setup, started
from firmware_app.bench import answers, example, visit
from firmware_app.contracts.face import FPS
from firmware_app.devices.replayed.screen import UnseenScreen
from firmware_app.engines.loading import Engines, load_engines
from firmware_app.engines.piper import PiperSpeaker
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings

SEEDS = (1, 2, 3)
NOW = example.venue_time(example.VENUE)
CUT_INS = 5
EXCITED = ("Wow, this is amazing!", "That's brilliant!", "I'm so excited!", "What a fantastic day!")
PROBES = ("Do you like talking to people?", "I had a long journey today.", "What makes you happy?")


@dataclass(frozen=True)
class Trial:
    data: Path
    engines: Engines


@dataclass(frozen=True)
class Scenario:
    capability: str
    measure: str  # the claim is that it is higher with the capability on, unless `lower`
    run: Callable[[Trial], float]
    settings: str = ""
    lower: bool = False


def ablate(
    paths: ModelPaths, names: Sequence[str] = example.CAPABILITIES
) -> Iterator[dict[str, Any]]:
    rate = partial(_speaking_rate, paths.voice)
    extravert = "persona.traits.extraversion = 1.0\n"
    scenarios = (
        Scenario("personality", "words a minute of an extravert's voice", rate, extravert),
        Scenario("mood", "smile at the next visitor after an excited one", _smile),
        Scenario("drives", "raised brows in talk after five unanswered questions", _brows),
        Scenario("narrative", "mentions of prices when asked about its day", _own_day),
        Scenario("goals", "questions about interests after five unanswered ones", _asks),
        Scenario("mental_model", "mentions of an earlier wish in a suggestion", _suggests),
        Scenario("profile", "uses of a returning visitor's name", _names),
        Scenario("strategies", "words a long answer after five interruptions", _long, lower=True),
        Scenario("initiative", "openers to someone who touches the screen", _openers),
        Scenario("strategies", "words a usual reply after five interruptions", _usual, lower=True),
    )
    with example.scratch_data() as known, ExitStack() as stack:
        seeded = {}
        for seed in SEEDS:
            (known / "settings.toml").write_text(f"talk.seed = {seed}")
            seeded[seed] = load_engines(paths, load_settings(known), False, stack)
        for scenario in (each for each in scenarios if each.capability in names):
            on, off = (
                [_trial(known, scenario, seed, seeded[seed], without) for seed in SEEDS]
                for without in ((), (scenario.capability,))
            )
            effect = (statistics.fmean(on) - statistics.fmean(off)) * (-1 if scenario.lower else 1)
            spread = max(max(arm) - min(arm) for arm in (on, off))
            figures = {"on": on, "off": off, "effect": round(effect, 2), "spread": round(spread, 2)}
            yield {
                "capability": scenario.capability,
                "measure": scenario.measure,
                **figures,
                "holds": effect > spread,
            }


def _trial(
    known: Path, scenario: Scenario, seed: int, engines: Engines, off: Sequence[str]
) -> float:
    switches = example.switched_off(off)
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        data = Path(shutil.copytree(known, name, dirs_exist_ok=True))
        (data / "settings.toml").write_text(f"talk.seed = {seed}\n{scenario.settings}{switches}")
        return round(scenario.run(Trial(data, engines)), 2)


@contextmanager
def _typing(trial: Trial, subject: str | None = None) -> Iterator[Appliance]:
    setup = Setup(trial.data, load_settings(trial.data), SystemClock(NOW), TroubleList())
    with started(replace(setup, subject=subject, engines=trial.engines)) as appliance:
        yield appliance


def _say(appliance: Appliance, lines: Sequence[str], leave: bool = False) -> str:
    said = " ".join(appliance.wait_for(appliance.type(line)).text for line in lines)
    if leave:
        appliance.wait_for(appliance.end_visit())
    return said


def _face(appliance: Appliance, shape: str) -> float:
    """The mean of a shape, over both sides and the second second."""
    presenter = appliance.presenter(UnseenScreen(None))
    frames = [presenter.step(number / FPS, "") for number in range(2 * FPS)][FPS:]
    poses = [frame.pose.shapes for frame in frames if frame]
    return statistics.fmean(p.get(shape + side, 0.0) for p in poses for side in ("Left", "Right"))


def _asked(fits: Callable[[dict[str, Any]], object], count: int) -> list[str]:
    questions = answers.read_questions(example.VENUE)
    return [each["ask"] for each in questions if "before" not in each and fits(each)][:count]


def _stump(appliance: Appliance) -> None:
    _say(appliance, _asked(lambda question: question.get("decline"), 5))


def _speaking_rate(voice: Path, trial: Trial) -> float:
    with _typing(trial) as appliance:
        _say(appliance, PROBES[:1])
        pace = appliance.state.pace
    text = " ".join(example.lines("utterances.txt")[:12])
    return 60 * len(text.split()) / PiperSpeaker(voice, threads=2).speak(text, pace).duration_s


def _smile(trial: Trial) -> float:
    with _typing(trial) as appliance:
        _say(appliance, EXCITED, leave=True)
        return _face(appliance, "mouthSmile")


def _brows(trial: Trial) -> float:
    with _typing(trial) as appliance:
        _stump(appliance)
        _say(appliance, PROBES[:1])
        return _face(appliance, "browOuterUp")


def _own_day(trial: Trial) -> float:
    with _typing(trial) as appliance:
        _say(
            appliance,
            _asked(lambda each: each["ask"].startswith("How much") and "any_of" in each, 6),
            leave=True,
        )
        return _say(appliance, ["How has your day been?"]).count("price")


def _asks(trial: Trial) -> float:
    with _typing(trial) as appliance:
        _stump(appliance)
        return len(re.findall(r"interest[^.!]*\?", _say(appliance, PROBES)))


def _suggests(trial: Trial) -> float:
    with _typing(trial, "someone") as appliance:
        _say(appliance, ["I really want to see the orchids."], leave=True)
        return "orchids" in _say(appliance, ["What should I do next?"])


def _names(trial: Trial) -> float:
    with _typing(trial, "someone") as appliance:
        _say(appliance, ["My name is Noor."], leave=True)
        return "Noor" in _say(appliance, ["Hello!"])


def _long(trial: Trial) -> float:
    return _length(trial, list(itertools.islice(example.monologues(trial.data), CUT_INS + 3)))


def _usual(trial: Trial) -> float:
    chat, facts = example.lines("small-talk.txt"), _asked(lambda each: "any_of" in each, 6)
    return _length(trial, [*chat[:CUT_INS], *PROBES, *facts, *chat[CUT_INS : CUT_INS + 3]])


def _length(trial: Trial, lines: Sequence[str]) -> float:
    """The reply to the fifth interruption is the first that is measured."""
    cues: list[dict[str, Any]] = [{"at": 0.5, "type": lines[0]}]
    for number, line in enumerate(lines[1:]):
        cues.append({"into_reply" if number < CUT_INS else "after_reply": 0.4, "type": line})
    events = visit.replayed({"seconds": 240, "cues": cues}, trial.data, NOW).events
    said = [event["text"] for event in events if event["event"] == "said"]
    return statistics.fmean(len(text.split()) for text in said[CUT_INS:])


def _openers(trial: Trial) -> float:
    events = visit.replayed(
        {"seconds": 6, "cues": [{"at": 0.5, "touch": True}]}, trial.data, NOW
    ).events
    return sum(event["event"] == "said" and event["initiated"] for event in events)
