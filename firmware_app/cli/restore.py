"""`usher restore`"""

from argparse import Namespace

from firmware_app.admin.backups.restoring import restore
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    print(*restore(data_folder(), arguments.file, SystemClock()), sep="\n")
