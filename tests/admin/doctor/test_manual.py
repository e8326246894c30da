import re
import tomllib
from importlib.metadata import distributions
from pathlib import Path

from packaging.utils import canonicalize_name

from firmware_app.devices.servos.rig_file import read_rig

ROOT = Path(__file__).parents[3]
HARDWARE = (ROOT / "docs/hardware.md").read_text("utf-8")


def test_every_package_with_a_copyleft_licence_is_on_the_page():
    locked = re.findall(r"^([\w.-]+)==", (ROOT / "requirements/run.txt").read_text(), re.M)
    copyleft = set()
    for package in distributions():
        keys = ("License-Expression", "License", "Classifier")
        stated = [text[:100] for key in keys for text in package.metadata.get_all(key, [])]
        if (name := canonicalize_name(package.name)) in locked:
            copyleft |= {name for text in stated if re.search(r"GPL|MPL", text)}
    named = re.findall(r"`([\w-]+)`", (ROOT / "docs/licences.md").read_text("utf-8"))
    assert "piper-tts" in copyleft and copyleft <= set(named)


def test_the_wiring_agrees_with_its_settings_and_the_rigs(chosen):
    settings = chosen(**tomllib.loads(re.search(r"```toml(.*?)```", HARDWARE, re.S)[1]))
    wired = re.findall(r"\| Pin \d+ \(GPIO (\d+)\)", HARDWARE)[:3]
    lines = [settings.buttons.talk, settings.buttons.mute, settings.lines["bell"].gpio]
    assert list(map(int, wired)) == lines
    for rig in (ROOT / "config/rigs").glob("*.toml"):
        for mount in read_rig(rig).mounts:
            assert re.search(rf"^\| {mount.output} \|.*`{mount.name}`", HARDWARE, re.M)
