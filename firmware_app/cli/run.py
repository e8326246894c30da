"""`usher run`"""

import os
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial

from firmware_app.admin.backups.daily import back_up_if_due
from firmware_app.admin.backups.recovery import check_at_start
from firmware_app.admin.console.server import Console, open_console
from firmware_app.admin.requests import serve_requests
from firmware_app.app.appliance import Setup
from firmware_app.app.events import no_events, timings_in
from firmware_app.app.housekeeping import Housekeeping
from firmware_app.app.startup import started
from firmware_app.contracts.screen import Screen
from firmware_app.devices.camera import RealCamera
from firmware_app.devices.gpio import open_buttons, open_outputs
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.devices.screen import PygameScreen
from firmware_app.devices.sound_card import SoundCard
from firmware_app.language import language
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder
from firmware_app.runtime.supervisor import notify, supervising
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import keep_time_in, load_settings


def main(arguments: Namespace) -> None:
    data, troubles = data_folder(), TroubleList()
    check_at_start(data, SystemClock(arguments.now), troubles)
    settings = load_settings(data)
    keep_time_in(settings.clock.zone)
    clock = SystemClock(arguments.now)

    def status() -> str:
        return " · ".join(troubles.headlines().values()) or "Running"

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        supervisor = stack.enter_context(supervising(clock, troubles, status))
        until_started = stack.enter_context(ExitStack())
        console = until_started.enter_context(
            open_console(data, clock, troubles, arguments.port, arguments.lan)
        )
        events = (
            stack.enter_context(timings_in(arguments.timings)) if arguments.timings else no_events
        )
        setup = Setup(
            data,
            settings,
            clock,
            troubles,
            sound=SoundCard(settings.audio, clock, supervisor),
            events=events,
            camera=RealCamera(settings.camera),
            has_screen=not arguments.no_display,
            outputs=stack.enter_context(open_outputs(settings.lines, troubles)),
            supervisor=supervisor,
        )
        appliance = stack.enter_context(started(setup))
        stack.enter_context(until_started.pop_all())  # it opens first, and must close first too
        serve_requests(appliance)
        if microphone := appliance.peripherals.microphone:
            stack.enter_context(open_buttons(settings.buttons, microphone, troubles))
        screen: Screen = UnseenScreen(None)
        if not arguments.no_display:
            real = PygameScreen(settings.display, partial(troubles, "screen"))
            screen = stack.enter_context(closing(real))
        presenter = appliance.presenter(screen)
        console.attach(appliance)
        housekeeping = Housekeeping(
            appliance,
            invitation=partial(_invitation, console),
            back_up_if_due=lambda: back_up_if_due(data, appliance.settings, clock, troubles),
            headless=arguments.lan,
            own_clock=arguments.now is not None,
        )
        stack.enter_context(housekeeping.running(supervisor))
        appliance.wait_for_persona()
        print("Usher is ready", _way_in(console), sep="\n", flush=True)
        notify("READY=1")
        stack.callback(notify, "STOPPING=1")
        appliance.run_face(presenter, lambda frame: True)


def _invitation(console: Console) -> str:
    if not (code := console.code):
        return ""
    return language.line("host.invitation", address=console.address.rstrip("/"), code=code)


def _way_in(console: Console) -> str:
    line, code = f"Its console is at {console.address}", console.code
    is_logged = "JOURNAL_STREAM" in os.environ and "NOTIFY_SOCKET" in os.environ
    return f"{line} and its one-time code is {code}" if code and not is_logged else line
