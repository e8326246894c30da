import asyncio
import time

import pytest

from firmware_app.contracts.control_settings import Output
from firmware_app.contracts.errors import UsherError
from firmware_app.devices.gpio import open_outputs
from firmware_app.devices.replayed.recorded import RecordedOutputs
from firmware_app.language.en import questions
from firmware_app.language.en.written.bans import banned_place
from firmware_app.modules.domain.action_rules import ActionRules
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings
from tests.devices.test_buttons import pins  # noqa: F401 (a fixture)


def reports(rig):
    return [(e["action"], e.get("why")) for e in rig.events if e["event"] == "action"]


def test_a_place_is_vetted_then_shown_and_pointed_at(rig, operator):
    rig.replies("Where is the sauna?")
    assert reports(rig) == [("show", None), ("point", None)]
    sent = [(e["instruction"], e["goal"]) for e in rig.events if e["event"] == "directive"]
    assert [each for each in sent if each[1] in ("CheckAction", "PerformAction")] == [
        *[("PRF", "CheckAction")] * 2,
        *[("PCE", "PerformAction")] * 2,
    ]


def test_a_denied_action_is_left_out_and_the_rest_goes_on(rig, operator):
    async def visit():
        await operator.does("deny", what="point")
        await rig.type("Where is the sauna?")
        await operator.does("allow", what="point")
        await rig.type("Where is the sauna?")

    rig.play(visit)
    assert reports(rig) == [
        *(("point", "point is denied"), ("show", None)),
        *(("show", None), ("point", None)),
    ]


def test_a_place_that_is_out_of_bounds_gets_a_correction(rig, operator):
    (reply,) = rig.replies("Where is the boiler room?")
    assert reply.text.count("Visitors must not enter the boiler room.") == 1
    assert reports(rig) == [(deed, "a house rule forbids it") for deed in ("show", "point")]
    assert "constraint_conflict" in rig.all("status", "reason")


@pytest.mark.parametrize(
    ("words", "subject", "pulses", "said"),
    [
        ("Could you open the door for me, please?", None, ["door"], "The door is unlocked."),
        ("Open my locker.", "ana", ["locker"], "I've done that."),
        ("Open my locker.", None, [], "I'm not allowed"),
        ("Turn on the lamp.", None, [], "can't do that just now"),
        ("Open the gate.", None, [], "The river gate must be kept locked. I've left a message"),
    ],
)
def test_a_line_is_pulsed_only_if_all_allows_it(rig, operator, words, subject, pulses, said):
    rig.subject = subject
    (reply,) = rig.replies(words)
    assert (rig.all("pulse", "line"), reply.decision.declined) == (pulses, not pulses)
    assert said in reply.text


def test_a_line_rests_between_pulses(rig, operator):
    async def visit():
        await rig.type("Open the door.")
        assert "only just" in (await operator("pulse", 6, line="door"))["reason"]
        await operator.does("pulse", line="door")

    rig.play(visit)
    assert rig.all("pulse", "line") == ["door", "door"]


def test_a_guess_does_nothing(rig, operator):
    rig.sentences.unfinished.add("Open the door")

    async def visit():
        await rig.say("Open the door", then_wait_s=0.6)
        await rig.say("is what I told him.")

    rig.play(visit)
    assert (rig.all("pulse", "line"), rig.all("directive", "goal").count("Answer")) == ([], 2)


@pytest.mark.parametrize("fault", ["check", "device"])
def test_it_does_not_claim_what_it_failed_to_do(rig, operator, monkeypatch, fault):
    async def hangs(*_):
        await asyncio.sleep(99)

    if fault == "check":
        monkeypatch.setattr(ActionRules, "_by_rules", hangs)
    else:
        monkeypatch.setattr(RecordedOutputs, "pulse", lambda *_: False)
    (reply,) = rig.replies("Open the door.")
    assert ("can't do that" in reply.text, rig.all("pulse", "line")) == (True, [])


@pytest.mark.parametrize(
    "words",
    ["Don't open the door.", "When do you open the door?", "Is the door open?", "Please.", "the"],
)
def test_talk_of_an_action_is_no_request(words):
    assert not questions.asks_for(words, ["open the door", "the"])


@pytest.mark.parametrize(
    ("rule", "place"),
    [
        ("The roof is for staff only.", "the roof"),
        ("Guests are not allowed in the kitchen at any time.", "the kitchen"),
        ("No entry to the yard.", "the yard"),
        ("Do not use the lift in a fire.", "the lift in a fire"),
        ("Dogs may not enter the cafe.", ""),
        ("The hall is closed to visitors on Mondays.", ""),
    ],
)
def test_which_place_a_rule_bans(rule, place):
    assert banned_place(rule) == place


@pytest.mark.parametrize("active_low", [False, True])
def test_a_real_line_is_pulsed_once_and_left_off(pins, active_low):  # noqa: F811
    lines = {"door": Output(gpio=17, active_low=active_low, pulse_s=30)}
    with open_outputs(lines, TroubleList()) as outputs:
        pin = pins.pin(17)
        assert bool(pin.state) == active_low
        assert outputs.pulse("door")
        while bool(pin.state) == active_low:
            time.sleep(0.001)
        outputs.release()
        assert bool(pin.state) == active_low


def test_a_pulse_ends_by_itself(pins):  # noqa: F811
    with open_outputs({"door": Output(gpio=17, pulse_s=0.02)}, TroubleList()) as outputs:
        outputs.pulse("door")
        while len(pins.pin(17).states) < 3:
            time.sleep(0.001)
        assert [each.state for each in pins.pin(17).states] == [False, True, False]


def test_a_line_that_cannot_be_opened_is_reported(pins):  # noqa: F811
    troubles = TroubleList()
    with open_outputs({"a": Output(gpio=17), "b": Output(gpio=17)}, troubles) as outputs:
        assert (outputs.pulse("a"), outputs.pulse("b")) == (True, False)
    assert troubles.headlines() == {"line b": "No b line"}


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ("[lines.door]\ngpio = 5\n[buttons]\ntalk = 5", "buttons.talk both use GPIO 5"),
        ("[lines.point]\ngpio = 5", "name of another action"),
        ("[lines.door]\npulse_s = 1", "lines.door.gpio is missing"),
        ("[control]\nstaff_line = 'bell'", "not under"),
    ],
)
def test_a_mistake_in_the_lines_is_named(tmp_path, toml, fault):
    (tmp_path / "settings.toml").write_text(toml)
    with pytest.raises(UsherError, match=fault):
        load_settings(tmp_path)
