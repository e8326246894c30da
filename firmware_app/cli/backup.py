"""`usher backup`"""

from argparse import Namespace
from contextlib import suppress

from firmware_app.admin import client
from firmware_app.admin.backups.making import back_up
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import SavePending
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    with suppress(client.NoAnswer, UsherError, FileNotFoundError):  # it need not be running
        client.ask_appliance(data_folder(), SavePending())
    back_up(data_folder(), arguments.file, SystemClock())
    print(f"Backed up to {arguments.file} ({arguments.file.stat().st_size / 1000:,.0f} kB)")
