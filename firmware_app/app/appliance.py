"""The running appliance, as its commands and its console hold it. Any thread may use it."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from firmware_app.admin.requests import Desk
from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.event_bus import EventBus
from firmware_app.app.live_settings import LiveSettings
from firmware_app.app.peripherals import Peripherals
from firmware_app.app.sleep_policy import PowerState, SleepPolicy
from firmware_app.app.try_it import TryIt
from firmware_app.app.wiring import Mind
from firmware_app.contracts.actions import NoOutputs, Outputs
from firmware_app.contracts.camera import CameraDevice
from firmware_app.contracts.escalation import Matter
from firmware_app.contracts.face import Frame
from firmware_app.contracts.knowledge import Embedder, TextModels, Vectors
from firmware_app.contracts.microphone import Microphone
from firmware_app.contracts.response import Reply, Showing
from firmware_app.contracts.runtime import Clock, Events, Worker
from firmware_app.contracts.screen import Screen
from firmware_app.contracts.servos import Connect
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.sound import SoundDevice
from firmware_app.contracts.speech import Speech
from firmware_app.contracts.state import AUserState
from firmware_app.engines.loading import Engines, OnWorker
from firmware_app.language.en.memory.introductions import as_words
from firmware_app.modules.control.cues import Cue, EndVisit, Identified, Touched, Typed
from firmware_app.modules.formation.presenter import Presenter
from firmware_app.runtime.loop import Pacing
from firmware_app.runtime.mcp_link import Tool
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.temperature import temperature_c
from firmware_app.runtime.troubles import TroubleList

T = TypeVar("T")
DEVICES = ("microphone", "speaker", "camera", "screen")


def no_events(event: str, at: float, **fields: object) -> None:
    pass


@dataclass(frozen=True)
class Setup:
    """All that differs between `run`, `replay`, `demo` and `chat`."""

    data: Path
    settings: Settings
    clock: Clock
    troubles: TroubleList
    sound: SoundDevice | None = None
    events: Events = no_events
    subject: str | None = None
    engines: Engines | None = None  # already loaded, for a benchmark that starts it many times
    has_screen: bool = True  # without one, no code can be shown or typed
    camera: CameraDevice | None = None
    boards: Connect | None = None  # in place of I2C
    outputs: Outputs = field(default_factory=NoOutputs)
    supervisor: Supervisor | None = None  # one that answers to systemd


@dataclass(frozen=True)
class Inside:
    """What the dialogue thread has made."""

    loop: asyncio.AbstractEventLoop
    dialogue: DialogueLoop
    live_settings: LiveSettings
    text: OnWorker[TextModels]
    ended: Future[None]  # done once no mind will wake again


class Appliance:
    def __init__(
        self, setup: Setup, peripherals: Peripherals, event_bus: EventBus, inside: Inside
    ) -> None:
        self.setup, self.peripherals, self._event_bus, self._inside = (
            setup,
            peripherals,
            event_bus,
            inside,
        )
        self.loop, self._dialogue = inside.loop, inside.dialogue
        self.microphone: Microphone | None = peripherals.board
        models, worker = inside.text.engine, inside.text.worker
        self.embedder: Embedder = _SharedEmbedder(models.embedder, worker, inside.loop)
        self.retriever: Embedder = _SharedEmbedder(models.retriever, worker, inside.loop)
        self.on_restored: Callable[[], object] = lambda: None
        self.sleep_policy = SleepPolicy()
        self.watch = event_bus.watch
        event_bus.watchers.append(self._wake_for_emergency)

    @property
    def settings(self) -> Settings:
        """Those in force."""
        return self._dialogue.settings

    def apply(self, settings: Settings) -> Future[list[str]]:
        """Gives the names of those that wait for a restart."""

        async def whole() -> list[str]:  # whoever gives up waiting must not leave it half done
            return await asyncio.shield(self._inside.live_settings.apply(settings))

        return self._soon(whole())

    def voice_sample(self, text: str, settings: Settings) -> Future[Speech]:
        return self._soon(self._inside.live_settings.sample(text, settings))

    def ask(self, *words: object) -> Future[Any]:
        return self._soon(self.carry_out(list(words)))

    async def carry_out(self, request: object) -> object:
        """One of the operator's requests. Dialogue loop only."""
        match request:
            case ["health"]:
                return self.health()
            case ["end_visit"]:
                await asyncio.wrap_future(self.end_visit())
                return None
            case ["restore", str(file)]:
                restore = self._inside.live_settings.restore
                notes = await asyncio.shield(restore(self.setup.data, Path(file), self.setup.clock))
                self.on_restored()
                return notes
            case ["control", {"command": "say"}]:
                self.rouse()
        return await self._dialogue.with_mind(lambda mind: _desk(mind).carry_out(request))

    def command(self, given: object) -> Future[Any]:
        """Gives the receipt."""
        return self.ask("control", given)

    def say_aloud(self, text: str) -> Future[Any]:
        return self.command({"command": "say", "text": text})

    def type(self, text: str) -> Future[Reply]:
        self.rouse()
        return self._cue(typed := Typed(text), typed.reply)

    def enter_code(self, code: str) -> Future[Reply]:
        """From a keypad. The digits reach no caption, log or prompt."""
        return self.type(as_words(code))

    def touch(self) -> None:
        (done := Future[None]()).set_result(None)
        self._cue(Touched(), done)

    def end_visit(self) -> Future[None]:
        return self._cue(end := EndVisit(), end.done)

    def identify(self, subject: str | None) -> Future[None]:
        return self._cue(identified := Identified(subject), identified.done)

    def rouse(self) -> None:
        """Wake it for a while, outside its opening hours."""
        self.sleep_policy.rouse(self.setup.clock.monotonic())
        self.peripherals.take_rest(PowerState(hot=self.peripherals.rest.hot))

    def type_in_trial(self, text: str) -> Future[Reply]:
        typed = Typed(text)
        return self._soon(self._dialogue.with_trial(partial(_give, typed, typed.reply)))

    def end_trial(self) -> Future[None]:
        end = EndVisit()
        return self._soon(self._dialogue.with_trial(partial(_give, end, end.done)))

    def wake_trial(self) -> Future[None]:
        return self._soon(self._dialogue.with_trial(lambda mind: asyncio.sleep(0)))

    @property
    def trial(self) -> TryIt:
        """That of the mind which is awake, or last was."""
        assert self._dialogue.trial
        return self._dialogue.trial

    @property
    def tools(self) -> dict[str, list[Tool]]:
        """The MCP tools, by server."""
        served, lasting = self._awake().tools.items(), self._dialogue.lasting
        return {server: [lasting(server, tool) for tool in tools] for server, tools in served}

    @property
    def state(self) -> AUserState:
        return self.peripherals.face_state.state

    @property
    def showing(self) -> Showing:
        """What goes with the latest reply."""
        return mind.control.station.showing if (mind := self._dialogue.mind) else Showing()

    @property
    def is_in_visit(self) -> bool:
        return bool((mind := self._dialogue.mind) and mind.control.station.is_in_visit)

    @property
    def is_busy(self) -> bool:
        return bool((mind := self._dialogue.mind) and mind.control.station.is_busy())

    @property
    def frame(self) -> Frame | None:
        return self.peripherals.frame

    @property
    def pacing(self) -> Pacing:
        return self.peripherals.pacing

    def look(self) -> Future[dict[str, Any]]:
        """What it senses, feels and wants."""

        async def look() -> dict[str, Any]:
            mind = await self._dialogue.awake()
            in_visit = mind.control.station.is_in_visit
            thinking = {"in_visit": in_visit, "sections": mind.prompting.sections}
            return self.peripherals.sensed() | asdict(mind.social.inner) | thinking

        return self._soon(look())

    def health(self) -> dict[str, Any]:
        troubles = self.setup.troubles.current
        has = {"camera": self.setup.camera, "screen": self.setup.has_screen}
        return {
            "devices": {
                name: bool(has.get(name, self.setup.sound)) and name not in troubles
                for name in DEVICES
            },
            "troubles": troubles,
            "level_db": self.peripherals.board.level_db if self.peripherals.board else None,
            "temperature_c": temperature_c(),
            "gaps_ms": list(self._event_bus.gaps_ms),
            **asdict(self.pacing),
            **asdict(self.peripherals.rest),
        }

    def wait_for(self, future: Future[T]) -> T:
        return result_of(future, self._inside.ended)

    def presenter(self, screen: Screen) -> Presenter:
        return self.peripherals.presenter(screen, self.settings, self._awake())

    def run_face(self, presenter: Presenter, carry_on: Callable[[Frame], bool]) -> Pacing:
        """The reactive loop. SDL needs it to run on the main thread."""

        def goes_on(frame: Frame) -> bool:
            if self._inside.ended.done():
                self._inside.ended.result()  # a face with nothing behind it must not stay up
            return carry_on(frame)

        return self.peripherals.run_face(presenter, goes_on, self.rouse)

    def _awake(self) -> Mind:
        return self.wait_for(self._soon(self._dialogue.awake()))

    def _cue(self, cue: Cue, outcome: Future[T]) -> Future[T]:
        return self._soon(self._dialogue.with_mind(partial(_give, cue, outcome)))

    def _wake_for_emergency(self, event: str, at: float, **fields: object) -> None:
        if event == "escalation" and fields["matter"] is Matter.EMERGENCY:
            self.rouse()

    def _soon(self, job: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(job, self.loop)


class _SharedEmbedder:
    """The running one, for other threads than the dialogue's. Each call waits for its turn."""

    def __init__(self, model: Embedder, worker: Worker, loop: asyncio.AbstractEventLoop) -> None:
        self._model, self._worker, self._loop = model, worker, loop

    @property
    def name(self) -> str:
        return self._model.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        job = self._worker.run(lambda: self._model.embed(texts))
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()


async def _give(cue: Cue, outcome: Future[T], mind: Mind) -> T:
    mind.cues.add(cue)
    return await asyncio.shield(asyncio.wrap_future(outcome))  # control must still set it


def _desk(mind: Mind) -> Desk:
    return Desk(mind.known_visitors, mind.social.reset_personality, mind.briefing)


def result_of(future: Future[T], ended: Future[None]) -> T:
    """Wait for a result, unless the dialogue thread that would give it fails first."""
    both: list[Future[Any]] = [future, ended]
    wait(both, return_when=FIRST_COMPLETED)
    if not future.done() or future.cancelled():
        ended.result()
    return future.result()
