"""Starts and stops the whole appliance: the data folder, engines, threads and devices."""

import gc
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import filelock

from firmware_app.app.appliance import Appliance, Setup
from firmware_app.app.data_folder import cache_of, lock_of, open_storage
from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.app.events import EventBus
from firmware_app.app.peripherals import Peripherals
from firmware_app.app.sight_thread import seeing
from firmware_app.app.wiring import Parts
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.scene import HeadAngles, unturned
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import NoSocialMind, Social
from firmware_app.devices.servos.driver import open_servos
from firmware_app.engines.loading import Engines, load_engines
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.capture.space.locator import ArrayLocator
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.touch.panel import Panel
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.supervisor import ThreadSpec, supervising
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.loading import keep_time_in, profile_name

PICTURES_NICENESS = 1  # a visitor is waiting for the map, so it must not queue behind the models


@contextmanager
def started(setup: Setup) -> Iterator[Appliance]:
    """Yields once it listens."""
    settings, clock, troubles, sound = setup.settings, setup.clock, setup.troubles, setup.sound
    keep_time_in(settings.clock.zone)
    language.load()
    gc.collect()  # a benchmark starts many, and the freeze below would keep the last one's models
    find = partial(locate, models_folder(), profile_name(), settings.models)
    paths = find(check_talk=False)
    geometry = geometry_of(settings.array) if sound else None
    with ExitStack() as stack:
        storage = stack.enter_context(open_storage(setup.data, clock, troubles))
        _lock(setup.data, stack)
        supervisor = setup.supervisor or stack.enter_context(supervising(clock, troubles))
        face_state = FaceState(seed=random.getrandbits(32))
        # Before the models, so that a mistake in the rig file is told at once.
        head: HeadAngles = unturned
        if sound:
            opening = open_servos(settings.body, setup.data, clock, supervisor, setup.boards)
            face_state.drive(servos := stack.enter_context(opening))
            head = servos.angles
        engines = setup.engines or load_engines(
            paths, settings, sound is not None, stack, supervisor, find, cache_of(setup.data)
        )
        speaker = sound.speaker if sound else None
        pictures = stack.enter_context(closing(ThreadWorker("pictures", PICTURES_NICENESS)))
        panel = Panel(settings.touch, setup.data, pictures)
        peripherals = Peripherals(face_state, panel, sound, supervisor, troubles)
        event_bus = EventBus(setup.events)
        parts = Parts(
            settings=settings,
            clock=clock,
            events=event_bus,
            engines=engines,
            storage=storage,
            face_state=face_state,
            speaker=speaker,
            speech_cache=cache_of(setup.data) / "speech",
            subject=setup.subject,
            has_screen=setup.has_screen,
            panel=panel,
            outputs=setup.outputs,
        )
        new_social = partial(social_mind, clock=clock, storage=storage, engines=engines)
        appliance = Appliance(
            setup,
            dialogue=DialogueLoop(parts, new_social, peripherals.joined, troubles),
            peripherals=peripherals,
            engines=engines,
            event_bus=event_bus,
            supervisor=supervisor,
            stack=stack,
        )
        sight = locator = None
        if setup.camera:
            looking = seeing(
                setup.camera, settings.camera, paths.faces, clock, supervisor, peripherals.saw, head
            )
            sight = stack.enter_context(looking)
        if geometry:
            locator = ArrayLocator(geometry, clock, peripherals.hears_a_voice, head, troubles)
            stack.enter_context(supervisor.running(ThreadSpec("array", locator.run, locator.close)))
        peripherals.add_senses(sight, locator)
        if sound and peripherals.microphone:
            sound.start(peripherals.microphone, locator)
            stack.callback(sound.close)
        sys.setswitchinterval(0.001)  # how long busy Python can keep the face and sound waiting
        gc.freeze()  # a full collection over all that was imported would cost several frames
        stack.callback(gc.unfreeze)
        yield appliance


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
