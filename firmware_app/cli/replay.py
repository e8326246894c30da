"""`usher replay`"""

from argparse import Namespace

from firmware_app.admin.requests import serve_requests
from firmware_app.app.replay import Options, replay
from firmware_app.devices.replayed.scene import read_scene
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    scene = read_scene(arguments.scene)
    options = Options(
        arguments.video, arguments.until_answered, arguments.now, on_started=serve_requests
    )
    replay(scene, data_folder(), arguments.out, options)
