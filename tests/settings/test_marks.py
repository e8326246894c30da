from typing import Annotated

from firmware_app.admin.console.changes import is_editable, is_under, values_of
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.table import Mark, Table


def test_a_mark_is_found_on_a_setting_or_on_its_whole_table():
    class Lamp(Table):
        pin: Annotated[int, Mark.RESTART]
        level: int

    class Lamps(Table):
        front: Annotated[Lamp, Mark.EDITABLE]
        back: Lamp

    assert Lamps.marked(Mark.RESTART) == ["front.pin", "back.pin"]
    assert Lamps.marked(Mark.EDITABLE) == ["front"]
    assert Lamps.marked(Mark.LIVE) == []


def test_no_setting_is_both_live_and_in_need_of_a_restart(settings):
    live = [name for name in values_of(settings) if is_under(name, *Settings.marked(Mark.LIVE))]
    assert "look.eyes" in live
    assert [name for name in live if is_under(name, *Settings.marked(Mark.RESTART))] == []


def test_the_console_cannot_name_a_file_a_pipeline_or_a_wire():
    names = ("models.talk", "models.hear", "body.rig", "camera.source", "lines", "buttons.talk")
    assert [name for name in names if is_editable(name)] == []
