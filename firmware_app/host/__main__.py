"""`python -m firmware_app.host ACTION`, for the scripts and the units. Not for people."""

import os
import signal
import sys
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.host import bundles, first_boot, page, stick, switching, voices
from firmware_app.host.choices import BLANK_SETUP_FILE, checked
from firmware_app.host.machine import Machine, run_program
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import models_folder


def act(machine: Machine, words: list[str]) -> None:
    match words:
        case ["voices"]:
            voices.fetch(models_folder(), os.environ["USHER_PROFILE"])
        case ["copy-models", target]:
            voices.copy_models(models_folder(), os.environ["USHER_PROFILE"], Path(target))
        case ["seal", parts, key, out]:
            print(bundles.seal(Path(parts), Path(key), Path(out)))
        case ["trust", key]:
            bundles.trust(Path(key), machine.home / "trusted")
        case ["name", name]:
            first_boot.keep_identity(machine, checked({"name": name}))
            first_boot.apply_identity(machine)
            if machine.is_booted:
                machine.run("systemctl", "try-restart", "avahi-daemon")
        case ["activate", release]:
            print("Checking that it runs." if machine.is_booted else "It will start at boot.")
            switching.activate(machine, Path(release))
            print(f"Its console is at https://{first_boot.read_identity(machine).name}.local")
        case ["recover"]:
            switching.recover(machine)
        case ["blank-file"]:
            print(BLANK_SETUP_FILE, end="")
        case ["boot"]:
            first_boot.boot(machine)
        case ["hotspot"]:
            first_boot.offer_hotspot(machine, page.serve)
        case ["mount", device]:
            if not stick.mount(machine, device):
                raise UsherError(f"{device} is left alone: it is no stick, or one is in already.")
        case ["upgrade"]:
            print(stick.upgrade(machine) or "There is no new bundle on the stick.")
        case _:
            raise UsherError(f"There is no action {' '.join(words)!r}.")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a trial is undone
    try:
        act(Machine(Path("/"), run_program, SystemClock()), sys.argv[1:])
    except (UsherError, OSError) as error:
        sys.exit(f"usher: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
