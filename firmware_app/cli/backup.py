"""`usher backup`"""

from argparse import Namespace

from firmware_app.admin.backups.making import back_up
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    back_up(data_folder(), arguments.file, SystemClock())
    print(f"Backed up to {arguments.file} ({arguments.file.stat().st_size / 1000:,.0f} kB)")
