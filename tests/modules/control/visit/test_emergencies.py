"""An emergency outranks every gate, and each new one is an alert of its own."""

import asyncio

import pytest

from firmware_app.contracts.control_settings import Output
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import GiveCommand, ReadStatus
from firmware_app.modules.control.cues import EndVisit
from firmware_app.modules.domain.domain import Domain
from firmware_app.modules.storage.access import Access
from tests.modules.formation.touch.visitor import Visitor

COLLAPSED = "My husband has collapsed and he is not breathing."
ALERTED = "I've sent the staff here an alert, but nobody has seen it yet."


@pytest.fixture(autouse=True)
def bell(rig):
    rig.settings = rig.settings.model_copy(update={"lines": {"bell": Output(gpio=21)}})
    rig.change("control", staff_line="bell")


async def command(rig, name, then_wait_s=0, **fields):
    assert (await rig.request(GiveCommand({"command": name, **fields})))["accepted"]
    await asyncio.sleep(then_wait_s)


async def alerts(rig):
    return (await rig.request(ReadStatus()))["escalations"]


async def nobody_in_view(rig, hall):
    pass


async def a_reply_to_someone_else(rig, hall):
    await hall.arrives(1, then_wait_s=5)
    rig.talker.script = ["That sounds like great fun, and I am so glad that you told me about it."]
    await hall.voice(0, "I like kites.")
    await hall.until("speaking")


async def attending_to_another(rig, hall):
    await hall.arrives(1, then_wait_s=5)
    await command(rig, "attend", track=1)


async def paused(rig, hall):
    await command(rig, "pause")


async def stopped(rig, hall):
    await command(rig, "stop")


async def asleep(rig, hall):
    hall.ear.is_asleep = True


async def approving_replies(rig, hall):
    await command(rig, "autonomy", level="approve-replies")


GATES = [nobody_in_view, a_reply_to_someone_else, attending_to_another]
GATES += [paused, stopped, asleep, approving_replies]


@pytest.mark.parametrize("lasting_s", [2, 9])
@pytest.mark.parametrize("gate", GATES)
def test_a_voice_out_of_view_is_heard_through_every_gate(rig, hall, gate, lasting_s):
    hall.has_array = True

    async def visit():
        await gate(rig, hall)
        await hall.voice(100, COLLAPSED, lasting_s, then_wait_s=20)
        return await alerts(rig)

    [alert] = hall.play(visit, then_wait_s=0)
    assert (alert["kind"], alert["heard"]) == ("medical", COLLAPSED)
    assert f"{rig.settings.conduct.emergency_message} {ALERTED}" in rig.all("said")
    assert rig.all("pulse", "line") == ["bell"]


@pytest.mark.parametrize("gate", [paused, stopped, asleep])
def test_on_standby_any_other_words_go_nowhere(rig, hall, gate):
    hall.has_camera = False

    async def visit():
        await gate(rig, hall)
        await hall.voice(0, "Where is the lift?", then_wait_s=10)

    hall.play(visit)
    assert rig.recogniser.lengths_s
    assert "lift" not in str(rig.events) + str(rig.frames)
    assert rig.all("said") == []


def test_a_tap_that_cuts_in_does_not_lose_an_emergency(rig, hall):
    hall.has_camera = False

    async def visit():
        speaking = asyncio.create_task(hall.voice(0, COLLAPSED, lasting_s=3))
        await asyncio.sleep(1)
        rig.modules.touch_input.repeat()
        await speaking

    hall.play(visit)
    assert rig.all("escalation", "kind") == ["medical"]


def test_paused_a_typed_emergency_and_the_answer_to_it_are_both_spoken(rig):
    async def visit():
        await command(rig, "pause")
        replies = [await rig.type(words) for words in ("Where is the lift?", COLLAPSED)]
        await command(rig, "answer", 8, number=1, text="I am coming.")
        return replies

    ordinary, emergency = rig.play(visit)
    assert (ordinary.alert, emergency.alert) == (None, "emergency")
    assert rig.all("said")[1:] == ["Here is an answer from the staff. I am coming."]


def test_a_second_emergency_alerts_and_rings_and_its_news_is_its_own(rig):
    async def visit():
        await rig.type("I can't find my daughter!")
        await command(rig, "seen", 6, number=1)
        fire = await rig.type("There is a fire!")
        again = await rig.type("There is a fire!")
        await command(rig, "answer", 8, number=1, text="She is at the desk.")
        return fire, again, await rig.type("Is anyone coming?"), await alerts(rig)

    fire, again, news, [open_alert] = rig.play(visit)
    assert fire.text.endswith(ALERTED)
    assert (fire.alert, again.alert, open_alert["kind"]) == ("emergency", None, "fire")
    assert "about the person who is lost. She is at the desk." in rig.all("said")[-2]
    assert news.text.startswith("Nobody has seen my message about the danger that you reported")
    assert rig.all("pulse", "line") == ["bell"] * 3


def test_an_alert_keeps_its_words_until_it_is_dealt_with_and_its_kind_after(rig):
    def on_disk():
        return any(b"husband" in file.read_bytes() for file in rig.folder.glob("*.db*"))

    rig.replies(COLLAPSED)

    async def restarted():
        [alert] = await alerts(rig)
        assert (alert["heard"], alert["in_visit"], on_disk()) == (COLLAPSED, False, True)
        await command(rig, "answer", number=1, text="Dealt with.")
        return await rig.modules.operator_state.escalations.listed(), on_disk()

    [kept], is_on_disk = rig.play(restarted)
    assert (kept.kind, kept.heard, is_on_disk) == ("medical", None, False)


def test_it_gets_through_a_full_disk_a_broken_search_and_a_broken_model(rig, monkeypatch):
    def broken(*_):
        raise UsherError("injected")

    async def visit():
        with monkeypatch.context() as patched:
            for owner, name in (
                (Access, "file"),
                (Domain, "catalogue"),
                (rig.text_models.concerns, "read"),
            ):
                patched.setattr(owner, name, broken)
            await rig.say(COLLAPSED)
            held = await alerts(rig)
        await asyncio.sleep(45)
        return held, await rig.modules.operator_state.control_store.escalations()

    [held], [stored] = rig.play(visit)
    assert held["heard"] == stored.heard == COLLAPSED
    assert rig.all("said")[0].endswith(ALERTED)


@pytest.mark.parametrize(
    ("words", "matter", "rings"),
    [("The lift is broken.", "fault", 0), ("I want to make a complaint.", "complaint", 1)],
)
def test_a_fault_or_a_complaint_is_a_report_that_outlasts_the_visit(rig, words, matter, rings):
    async def visit():
        reply = await rig.type(words)
        rig.modules.cues.post(EndVisit())
        await asyncio.sleep(1)
        return reply, await alerts(rig)

    reply, [report] = rig.play(visit)
    assert (reply.alert, report["matter"], report["heard"]) == (matter, matter, words)
    assert "the staff" in reply.text
    assert len(rig.all("pulse", "line")) == rings


def test_reports_are_limited_and_emergencies_are_not(rig):
    faults = rig.replies(*(f"The light in room {n} is broken." for n in range(7)))
    fires = rig.replies(*(f"There is a fire in room {n}!" for n in range(7)))
    assert [each.alert for each in faults] == ["fault"] * 5 + [None] * 2
    assert "can't send" in faults[-1].text
    assert all(each.alert for each in fires)


@pytest.mark.parametrize("is_paused", [False, True])
def test_the_button_calls_the_staff_once(rig, is_paused):
    visitor = Visitor(rig)

    async def visit():
        if is_paused:
            await command(rig, "pause")
        return await visitor.ask("staff"), await visitor.ask("staff")

    first, second = visitor.play(visit)
    assert first == "I've left a message for the staff. Nobody has seen it yet."
    assert second.startswith("Nobody has seen my message yet.")
    assert (rig.all("escalation", "matter"), rig.all("pulse", "line")) == (["person"], ["bell"])


@pytest.mark.parametrize("on_screen", [True, False])
def test_a_visitors_mute_ends_with_their_visit_and_the_operators_does_not(rig, hall, on_screen):
    visitor = Visitor(rig)

    async def visit():
        await hall.arrives(1, then_wait_s=5)
        await visitor.tap("mute") if on_screen else hall.ear.toggle_mute()
        assert hall.ear.state.muted
        await hall.leaves(1, then_wait_s=10)
        await hall.arrives(2, then_wait_s=5)
        await hall.voice(0, COLLAPSED)

    visitor.play(visit, stage=hall)
    assert rig.all("escalation", "matter") == ["emergency"] * on_screen
