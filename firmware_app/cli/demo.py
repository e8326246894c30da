"""`usher demo`"""

import json
from argparse import Namespace

from firmware_app.admin import demo
from firmware_app.admin.requests import serve_requests
from firmware_app.app.replay import Options, replay
from firmware_app.devices.replayed.scene import read_scene
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings, profile_name

_SPEAKERS = {"heard": "Visitor", "said": "Usher"}


def main(arguments: Namespace) -> None:
    print("Replaying an example visit in real time. It takes about a minute.", flush=True)
    with demo.scratch_data() as data:
        paths = locate(models_folder(), profile_name(), load_settings(data).models)
        asked = demo.record(demo.example_visit(), data, demo.Visitors(paths.voice))
        scene = read_scene(demo.write_scene(demo.one_after_another(asked), data))
        options = Options(
            video=True,
            until_answered=True,
            now=demo.venue_time(demo.VENUE),
            on_started=serve_requests,
        )
        replay(scene, data, arguments.out, options)
    for event in map(json.loads, (arguments.out / "events.jsonl").read_text().splitlines()):
        if event["event"] in _SPEAKERS:
            print(f"{_SPEAKERS[event['event']]:>7}: {event['text']}")
    print(f"Watch it in {arguments.out / 'face.mp4'}")
