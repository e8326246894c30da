from pathlib import Path

import pytest

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.servos import CHANNELS, SHAPES, Board, RigFile, Servo
from firmware_app.devices.servos.rig_file import read_rig
from firmware_app.modules.formation.face.animator import EMOTIONS, MANNERS
from firmware_app.modules.formation.face.lips import VISEMES

PAN = '[servos.pan]\nfollows = "head_yaw"\noutput = 0\nends = [-90, 90]\nends_us = [600, 2400]\n'
JAW = '[servos.jaw]\nfollows = "jawOpen"\noutput = 1\nends_us = [1000, 2000]\n'
MANUAL = (Path(__file__).parents[3] / "docs/hardware.md").read_text("utf-8")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "head.toml").write_bytes(text.encode() if type(text) is str else text)
        return read_rig(path)

    return read


@pytest.mark.parametrize(("name", "servos"), [("pan-tilt", 2), ("animatronic", 9)])
def test_the_examples_are_read_however_they_are_saved(read, name, servos):
    text = (bundled.CONFIG / f"rigs/{name}.toml").read_text("utf-8")
    assert len(read(text).mounts) == servos
    assert read("\ufeff" + text.replace("\n", " \r\n").rstrip()) == read(text)


def test_every_channel_can_be_followed(read):
    faces = [*EMOTIONS.values(), *(manner.expression for manner in MANNERS.values())]
    used = {name for shapes in [*VISEMES.values(), *(f.shapes for f in faces)] for name in shapes}
    assert used <= set(SHAPES) and len(set(SHAPES)) == 52
    for channel in CHANNELS:
        assert read(JAW.replace("jawOpen", channel) + "ends = [0, 1]").mounts[0].follows == channel


def test_the_manual_has_every_key_and_its_example_works(read):
    keys = {*Servo.model_fields, *Board.model_fields, *RigFile.model_fields} - {"boards", "servos"}
    assert [key for key in keys if f"`{key}`" not in MANUAL] == []
    assert read(MANUAL.split("```toml\n")[-1].partition("```")[0]).mounts


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "servos is missing"),
        (PAN.replace("[servos.pan]", "[[servos]]"), "such as [servos.jaw]"),
        (PAN.replace("servos", "servo"), "servo is not a known key. Did you mean servos?"),
        (
            PAN.replace("output", "ouput"),
            "servos.pan.ouput is not a known key. Did you mean output",
        ),
        (PAN + "carries_screen = true", "servos.pan.carries_screen is not a known key"),
        (PAN.replace("output = 0", ""), "servos.pan.output is missing"),
        (PAN.replace("output = 0", "output = 16"), "servos.pan.output = 16"),
        (PAN.replace("ends = [-90, 90]", ""), "servos.pan.ends is missing"),
        (PAN.replace("-90, 90", "90, -90"), "servos.pan.ends: put the lower value first"),
        (PAN.replace("600, 2400", "2400, 600"), "set inverted = true"),
        (PAN.replace("600, 2400", "0.6, 2.4"), "servos.pan.ends_us[0] = 0.6"),
        (PAN.replace("600, 2400", "1500, 1505"), "servos.pan.ends_us: that is under"),
        (
            JAW.replace("jawOpen", "jaw_open"),
            "servos.jaw.follows: there is no channel 'jaw_open'. Did you mean jawOpen?",
        ),
        (JAW + "ends = [0, 100]", "servos.jaw.ends: [0, 100] goes too far"),
        (JAW + "rest_us = 1500", "servos.jaw.rest_us: it rests at an end"),
        (JAW + "dead_band = 2", "servos.jaw.dead_band: 2 covers the whole travel"),
        (PAN + "rest_us = 2500", "servos.pan.rest_us: it is outside"),
        (PAN + "travel = [-100, 0]", "servos.pan.travel: [-100, 0] goes too far"),
        (PAN + "travel = [0, 0.5]", "servos.pan.travel: that is under"),
        (PAN + "travel = [-20, 20]\nrest = 30", "servos.pan.rest: 30 is outside"),
        (PAN + "speed = nan", "servos.pan.speed = nan"),
        (PAN + "speed = 2", "at least 18"),
        (PAN + 'inverted = "yes"', "servos.pan.inverted = 'yes'"),
        (PAN + 'board = "neck"', "servos.pan.board: there is no [boards.neck]"),
        (PAN + JAW.replace("= 1\n", "= 0\n"), "servos.jaw.output: pan is on 0 too"),
        (PAN + PAN, "is not valid TOML"),
        ("[boards.a]\naddress = 40\n" + PAN, "boards.a.address = 40"),
        ("[boards.a]\naddress = 0x70\n" + PAN, "boards.a.address: all boards answer"),
        ("[boards.a]\n[boards.b]\n" + PAN, "boards.b.address: a is there too"),
        (
            "[boards.a]\n[boards.b]\nbus = 2\n" + PAN,
            "servos.pan.board is missing. Choose from a, b",
        ),
        ("[boards.a]\nfrequency_hz = 400\n" + PAN, "servos.pan.ends_us: 2400 µs does not fit"),
        pytest.param(PAN + "#" * 100_000, "over the limit of 100 kB", id="large"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param(PAN.encode("utf-16"), "Save it again as UTF-8", id="utf-16"),
    ],
)
def test_a_mistake_gets_one_line_with_the_file_and_the_key(read, text, said):
    with pytest.raises(UsherError) as error:
        read(text)
    message = str(error.value)
    assert said in message and "head.toml" in message and "\n" not in message
