"""The running appliance, as its commands and its console hold it. Any thread may use it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from firmware_app.app.dialogue_loop import DialogueLoop, DialogueThread
from firmware_app.app.events import EventBus, no_events
from firmware_app.app.live_settings import LiveSettings
from firmware_app.app.peripherals import Peripherals, PowerState, SleepPolicy
from firmware_app.app.reindexing import Reindexer
from firmware_app.app.shared_models import SharedEmbedder, SharedJudge, SharedTranslator
from firmware_app.app.try_it import TryIt
from firmware_app.app.wiring import Modules
from firmware_app.contracts.actions import NoOutputs, Outputs
from firmware_app.contracts.camera import CameraDevice
from firmware_app.contracts.commands import Command, Receipt, Say
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.escalation import Escalation, Matter
from firmware_app.contracts.face import Frame
from firmware_app.contracts.goals import Rehearse, Rehearsed
from firmware_app.contracts.knowledge import Embedder, Scorer
from firmware_app.contracts.response import Reply, Showing
from firmware_app.contracts.runtime import Clock, Events
from firmware_app.contracts.screen import Screen
from firmware_app.contracts.servos import Connect
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.sound import Connected, Part, SoundDevice
from firmware_app.contracts.speech import Speech
from firmware_app.engines.loading import Engines
from firmware_app.modules.control.cues import Cue, EndVisit, Identified, Touched, Typed
from firmware_app.modules.control.operator.commands import CommandRunner
from firmware_app.modules.formation.presenter import Presenter
from firmware_app.runtime.loop import Pacing
from firmware_app.runtime.mcp_link import Tool
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.temperature import temperature_c
from firmware_app.runtime.troubles import TroubleList

T = TypeVar("T")
DEVICES = ("microphone", "speaker", "camera", "screen")
PERSONA_WAIT_S, TRANSLATOR_WAIT_S = 20.0, 45.0
REHEARSING_S = 30.0
QUIET_S = 15.0
INDEXING_WAIT_S = 3.0  # before it listens; most venues take less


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


class Appliance:
    def __init__(
        self,
        setup: Setup,
        *,
        dialogue: DialogueLoop,
        peripherals: Peripherals,
        engines: Engines,
        event_bus: EventBus,
        supervisor: Supervisor,
        stack: ExitStack,
    ) -> None:
        """Starts the dialogue and the background work, which stop when `stack` closes."""
        self.setup, self.dialogue, self.peripherals = setup, dialogue, peripherals
        self.event_bus, self._talk_worker = event_bus, engines.talker.worker
        self.sleep_policy = SleepPolicy()
        event_bus.watchers.append(self._wake_for_emergency)
        self._live_settings = LiveSettings(dialogue, peripherals, engines.sound, stack)
        self.thread = DialogueThread(dialogue, supervisor, stack)
        models, worker = engines.text.engine, engines.text.worker
        self.judge: Scorer = SharedJudge(models.judge, worker, self.thread)
        self.retriever: Embedder = SharedEmbedder(models.retriever, worker, self.thread)
        self.multilingual = SharedEmbedder(models.languages or models.embedder, worker, self.thread)
        self.translator = engines.translator and SharedTranslator(engines.translator, self.thread)
        self._reindexer = Reindexer(setup.data, setup.clock, self.retriever, stack)
        self._reindexer.start()
        self._reindexer.wait(INDEXING_WAIT_S)
        if engines.translator and setup.settings.languages.also:
            self._running()
            loaded = self.thread.submit(engines.translator.worker.run(lambda: None))
            wait([loaded], TRANSLATOR_WAIT_S)

    @property
    def settings(self) -> Settings:
        """Those in force."""
        return self.dialogue.settings

    def wait_for(self, future: Future[T]) -> T:
        """For the result of one of the methods below. It raises if the dialogue fails first."""
        return self.thread.wait_for(future)

    def wait_for_persona(self) -> None:
        """Until the language model has read it, which takes seconds unless it is in the cache."""
        self._running()
        wait([self.thread.submit(self._talk_worker.run(lambda: None))], PERSONA_WAIT_S)

    def apply(self, settings: Settings) -> Future[list[str]]:
        """Gives the names of those that wait for a restart."""

        async def whole() -> list[str]:  # whoever gives up waiting must not leave it half done
            return await asyncio.shield(self._live_settings.apply(settings))

        return self.thread.submit(whole())

    async def restore(self, put_back: Callable[[], list[str]]) -> list[str]:
        """`put_back` replaces the data, and gives notes for the operator. Dialogue loop only."""
        notes = await asyncio.shield(self._live_settings.restore(self.setup.data, put_back))
        self._reindexer.start()
        return notes

    def voice_sample(self, text: str, settings: Settings) -> Future[Speech]:
        return self.thread.submit(self._live_settings.sample(text, settings))

    async def obey(self, command: Command) -> Receipt:
        """Dialogue loop only."""
        if command.command == "say":
            self.wake_up()
        return await self.dialogue.with_modules(
            lambda modules: CommandRunner(modules.control).obey(command)
        )

    def say_aloud(self, text: str) -> Future[Receipt]:
        """Raises ValidationError if the text is too long or has no words."""
        return self.thread.submit(self.obey(Say(command="say", text=text)))

    def type(self, text: str, in_try_it: bool = False) -> Future[Reply]:
        if not in_try_it:
            self.wake_up()
        return self._cue(typed := Typed(text), typed.reply, in_try_it)

    def touch(self) -> None:
        (done := Future[None]()).set_result(None)
        self._cue(Touched(), done)

    def end_visit(self, in_try_it: bool = False) -> Future[None]:
        return self._cue(end := EndVisit(), end.done, in_try_it)

    def identify(self, subject: str | None) -> Future[None]:
        return self._cue(identified := Identified(subject), identified.done)

    def wake_up(self) -> None:
        """Wake it for a while, outside its opening hours."""
        self.sleep_policy.wake_up(self.setup.clock.monotonic())
        self.peripherals.set_power(PowerState(hot=self.peripherals.power.hot))

    def start_try_it(self) -> Future[None]:
        return self.thread.submit(self.dialogue.with_try_it(lambda modules: asyncio.sleep(0)))

    @property
    def try_it(self) -> TryIt:
        """The one beside the modules that run now, or that ran last."""
        assert self.dialogue.try_it
        return self.dialogue.try_it

    @property
    def tools(self) -> dict[str, list[Tool]]:
        """The MCP tools, by server."""
        served, lasting = self._running().tools.items(), self.dialogue.lasting
        return {server: [lasting(server, tool) for tool in tools] for server, tools in served}

    @property
    def showing(self) -> Showing:
        """What goes with the latest reply."""
        return modules.control.station.showing if (modules := self.dialogue.modules) else Showing()

    @property
    def is_in_visit(self) -> bool:
        return bool((modules := self.dialogue.modules) and modules.control.station.is_in_visit)

    @property
    def is_busy(self) -> bool:
        return bool((modules := self.dialogue.modules) and modules.control.station.is_busy())

    @property
    def is_alone(self) -> bool:
        """Nobody is there, and nobody has said or typed anything for a while."""
        running = (self.dialogue.modules, self.dialogue.try_it and self.dialogue.try_it.modules)
        now = self.setup.clock.monotonic()
        return not any(
            station.is_in_visit or station.is_busy() or now < station.understood_at + QUIET_S
            for station in (modules.control.station for modules in running if modules)
        )

    def look(self) -> Future[dict[str, Any]]:
        """What it senses, feels and wants."""

        async def look() -> dict[str, Any]:
            modules = await self.dialogue.running_modules()
            in_visit = modules.control.station.is_in_visit
            thinking = {"in_visit": in_visit, "sections": modules.prompting.sections}
            return self.peripherals.sensed() | asdict(modules.social.inner) | thinking

        return self.thread.submit(look())

    def escalations(self) -> Future[list[Escalation]]:
        return self.thread.submit(
            self.dialogue.with_modules(lambda modules: modules.operator_state.escalations.listed())
        )

    def rehearse(self, words: str) -> Future[Rehearsed]:
        async def ask(modules: Modules) -> Rehearsed:
            status = await modules.control.station.dispatcher.direct(Rehearse(words), REHEARSING_S)
            if not status.result:
                raise UsherError("Usher could not try that question. Please try again.")
            return status.result

        return self.thread.submit(self.dialogue.with_modules(ask))

    def health(self) -> dict[str, Any]:
        troubles, microphone = self.setup.troubles.current, self.peripherals.microphone
        has = {"camera": self.peripherals.found_camera, "screen": self.setup.has_screen}
        return {
            "devices": {
                name: bool(has.get(name, self.setup.sound)) and name not in troubles
                for name in DEVICES
            },
            "troubles": troubles,
            "microphone": self.connected("microphone").in_use,
            "level_db": microphone and microphone.level_db,
            "temperature_c": temperature_c(),
            "gaps_ms": list(self.event_bus.gaps_ms),
            **asdict(self.peripherals.pacing),
            **asdict(self.peripherals.power),
        }

    def connected(self, part: Part) -> Connected:
        return self.setup.sound.connected(part) if self.setup.sound else Connected()

    def presenter(self, screen: Screen) -> Presenter:
        return self.peripherals.presenter(screen, self.settings, self._running())

    def run_face(self, presenter: Presenter, carry_on: Callable[[Frame], bool]) -> Pacing:
        """The reactive loop. SDL needs it to run on the main thread."""

        def goes_on(frame: Frame) -> bool:
            self.thread.raise_if_failed()  # a face with nothing behind it must not stay up
            return carry_on(frame)

        return self.peripherals.run_face(presenter, goes_on, self.wake_up)

    def _running(self) -> Modules:
        return self.wait_for(self.thread.submit(self.dialogue.running_modules()))

    def _cue(self, cue: Cue, outcome: Future[T], in_try_it: bool = False) -> Future[T]:
        async def give(modules: Modules) -> T:
            modules.cues.add(cue)
            return await asyncio.shield(asyncio.wrap_future(outcome))  # control must still set it

        run = self.dialogue.with_try_it if in_try_it else self.dialogue.with_modules
        return self.thread.submit(run(give))

    def _wake_for_emergency(self, event: str, at: float, **fields: object) -> None:
        if event == "escalation" and fields["matter"] is Matter.EMERGENCY:
            self.wake_up()
