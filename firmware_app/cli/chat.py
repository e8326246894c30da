"""`usher chat`"""

import io
import json
import sys
from argparse import Namespace

from firmware_app.admin.backups.recovery import check_at_start
from firmware_app.admin.requests import serve_requests
from firmware_app.app.appliance import Setup
from firmware_app.app.startup import started
from firmware_app.contracts.response import Reply
from firmware_app.modules.prompting.composer import USER_STATE
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import keep_time_in, load_settings


def main(arguments: Namespace) -> None:
    data, troubles = data_folder(), TroubleList()
    check_at_start(data, SystemClock(arguments.now), troubles)
    settings = load_settings(data)
    keep_time_in(settings.clock.zone)
    clock = SystemClock(arguments.now)
    setup = Setup(data, settings, clock, troubles, subject=arguments.visitor)
    with started(setup) as appliance:
        serve_requests(appliance)
        if sys.stdin.isatty():
            print("Type to talk. A blank line starts a new visit; Ctrl-D ends.", file=sys.stderr)
        for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace"):
            if not line.strip():
                appliance.wait_for(appliance.end_visit())
                continue
            reply = appliance.wait_for(appliance.type(line.strip()))
            code = appliance.showing.code
            plain = f"{settings.persona.name}: {reply.text}" + (f" [{code}]" if code else "")
            print(_as_json(reply, code) if arguments.json else plain, flush=True)


def _as_json(reply: Reply, code: str) -> str:
    sections = {name: text for name, text in reply.decision.sections.items() if name != USER_STATE}
    fields = reply.described() | {"subject": reply.subject, "sections": sections}
    return json.dumps(fields | ({"code": code} if code else {}))
