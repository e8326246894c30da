"""Starts and stops the whole appliance: the data folder, engines, threads and devices."""

import asyncio
import gc
import random
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import filelock

from firmware_app.admin.client import SOCKET
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.requests import answered
from firmware_app.app.appliance import Appliance, Inside, Setup, no_events, result_of
from firmware_app.app.data_folder import lock_of, open_storage
from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.event_bus import EventBus
from firmware_app.app.live_settings import LiveSettings
from firmware_app.app.peripherals import Peripherals
from firmware_app.app.sight_thread import seeing
from firmware_app.app.touch_input import open_panel
from firmware_app.app.wiring import Parts
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.scene import HeadAngles, unturned
from firmware_app.contracts.settings import Models, Settings
from firmware_app.contracts.social import NoSocialMind, Social
from firmware_app.devices.servos.opening import open_servos
from firmware_app.engines.loading import Engines, load_engines, open_worker
from firmware_app.engines.preparation.locate import locate
from firmware_app.modules.capture.space.locator import ArrayLocator
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.socket_server import serving
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec, supervising
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.loading import keep_time_in, profile_name

__all__ = ["Appliance", "Setup", "no_events", "social_mind", "started"]

BEAT_S, DIALOGUE_S = 1.0, 30.0  # a dialogue loop that is still for longer has hung
LAST_WORDS_S = 20.0  # for which it may save the visit when Usher stops
CHANGES_NICENESS = 7
INDEXING_WAIT_S = 3.0  # before it listens; most venues take less


@contextmanager
def started(setup: Setup) -> Iterator[Appliance]:
    """Yields once it listens."""
    settings, clock, troubles, sound = setup.settings, setup.clock, setup.troubles, setup.sound
    keep_time_in(settings.clock.zone)
    find = partial(locate, models_folder(), profile_name(), settings.models)
    paths = find(check_talk=False)
    geometry = geometry_of(settings.array) if sound else None
    with ExitStack() as stack:
        storage = stack.enter_context(open_storage(setup.data, clock, troubles))
        _lock(setup.data, stack)
        supervisor = setup.supervisor or stack.enter_context(supervising(clock, troubles))
        face_state = FaceState(seed=random.getrandbits(32))
        # Before the models, so that a mistake in the rig file is told at once.
        head = _start_servos(setup, face_state, supervisor, stack) if sound else unturned
        engines = setup.engines or load_engines(
            paths, settings, sound is not None, stack, supervisor, find
        )
        speaker = sound.speaker if sound else None
        panel = stack.enter_context(open_panel(settings.touch, setup.data))
        peripherals, event_bus = (
            Peripherals(face_state, panel, speaker, supervisor, troubles),
            EventBus(setup.events),
        )
        parts = Parts(
            *(settings, clock, event_bus, engines, storage, face_state, speaker, NoSocialMind()),
            *(setup.subject, setup.has_screen, panel, setup.outputs),
        )
        appliance = _start_dialogue(setup, parts, peripherals, event_bus, supervisor, stack)
        _keep_indexed(appliance, stack)
        eyes = locator = None
        if setup.camera:
            watching = (
                settings.camera,
                paths.faces,
                clock,
                troubles,
                peripherals.saw,
                head,
                supervisor,
            )
            eyes = stack.enter_context(seeing(setup.camera, *watching))
        if geometry:
            locator = ArrayLocator(geometry, clock, peripherals.hears_a_voice, head, troubles)
            stack.enter_context(supervisor.running(ThreadSpec("array", locator.run, locator.close)))
        peripherals.add_senses(eyes, locator)
        if sound and peripherals.board:
            sound.start(peripherals.board, locator)
            stack.callback(sound.close)
        sys.setswitchinterval(0.001)  # how long busy Python can keep the face and sound waiting
        gc.freeze()  # a full collection over all that was imported would cost several frames
        stack.callback(gc.unfreeze)
        yield appliance


def _keep_indexed(appliance: Appliance, stack: ExitStack) -> None:
    """Passages that another model indexed are indexed again. Keywords find them meanwhile."""
    setup, stop = appliance.setup, threading.Event()
    worker = open_worker("indexing", CHANGES_NICENESS, stack)
    stack.callback(stop.set)

    def index() -> None:
        with open_library(setup.data, setup.clock, appliance.retriever) as library:
            library.refresh_vectors(stop.is_set)

    appliance.on_restored = lambda: worker.start(index)
    worker.start(index)
    wait([worker.submit(lambda: None)], INDEXING_WAIT_S)


def _start_servos(
    setup: Setup, face_state: FaceState, supervisor: Supervisor, stack: ExitStack
) -> HeadAngles:
    rig = setup.settings.body, setup.data, setup.clock, setup.troubles, setup.boards
    face_state.drive(servos := stack.enter_context(open_servos(*rig, supervisor)))
    return servos.angles


def social_mind(
    settings: Settings, clock: Clock, storage: Storage, engines: Engines, keeps: bool = True
) -> Social:
    try:
        from firmware_app.social.mind import SocialMind
    except ModuleNotFoundError as missing:
        if not (missing.name or "").startswith("firmware_app.social"):
            raise
        return NoSocialMind()
    stores = (storage.seen_by(Module.ALIGNMENT), storage.seen_by(Module.USER_STATE))
    return SocialMind(settings, clock, stores, engines.text.engine, engines.talker.worker, keeps)


def _lock(data: Path, stack: ExitStack) -> None:
    try:
        stack.enter_context(lock_of(data))
    except filelock.Timeout as error:
        raise UsherError(
            f"Usher is already running on {data}. Stop it, or set USHER_DATA to another folder."
        ) from error


def _voice_of(models: Models) -> Path:
    return locate(models_folder(), profile_name(), models, check_talk=False).voice


def _start_dialogue(
    setup: Setup,
    parts: Parts,
    peripherals: Peripherals,
    event_bus: EventBus,
    supervisor: Supervisor,
    stack: ExitStack,
) -> Appliance:
    awake: Future[Appliance] = Future()
    stop: Future[None] = Future()
    ended: Future[None] = Future()
    changer = stack.enter_context(closing(ThreadWorker("changes", CHANGES_NICENESS)))
    social = partial(social_mind, clock=parts.clock, storage=parts.storage, engines=parts.engines)

    async def converse() -> None:
        dialogue = DialogueLoop(parts, social, peripherals.joined, setup.troubles)
        changes = LiveSettings(dialogue, peripherals, parts.engines.sound, _voice_of, changer)
        inside = Inside(asyncio.get_running_loop(), dialogue, changes, parts.engines.text, ended)
        appliance = Appliance(setup, peripherals, event_bus, inside)
        living, stopped = asyncio.create_task(dialogue.run()), asyncio.wrap_future(stop)
        stopped.add_done_callback(lambda _: dialogue.close())
        waking = asyncio.create_task(dialogue.awake())
        await asyncio.wait([living, waking], return_when=asyncio.FIRST_COMPLETED)
        if not living.done():
            async with serving(setup.data / SOCKET, partial(answered, by=appliance.carry_out)):
                awake.set_result(appliance)
                with supervisor.requiring("dialogue", DIALOGUE_S) as pulse:
                    while not (await asyncio.wait([living], timeout=BEAT_S))[0]:
                        pulse.beat()
        living.result()

    def run() -> None:
        try:
            ended.set_result(asyncio.run(converse()))
        except BaseException as error:
            ended.set_exception(error)

    thread = ThreadWorker("dialogue")
    stack.callback(thread.close, LAST_WORDS_S)
    stack.callback(stop.set_result, None)
    thread.start(run)
    return result_of(awake, ended)
