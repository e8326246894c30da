"""`usher persona`"""

from argparse import Namespace

from firmware_app.admin.client import send
from firmware_app.contracts.requests import ResetPersonality
from firmware_app.runtime.folders import data_folder
from firmware_app.settings.loading import presets


def main(arguments: Namespace) -> None:
    if arguments.action == "reset":
        send(data_folder(), ResetPersonality())
        print("The personality is as the settings give it")
        return
    for name, preset in presets().items():
        print(f"{name:<16}{preset['persona']['name']}, {preset['persona']['role']}")
