"""The link, on a real Mosquitto with TLS and a password."""

import asyncio
import json
import random
import socket
import subprocess
from contextlib import closing
from datetime import datetime
from pathlib import Path

import jinja2
import pytest
from pydantic import ValidationError

from firmware_app.admin.link import alerts, connection, link, sealing, sharing
from firmware_app.admin.link.alerts import Response
from firmware_app.admin.link.stored import ADDRESS, LinkSettings, LinkStore
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.escalation import Escalation, Matter, Progress
from firmware_app.runtime.retry import RetryPolicy
from scripts.bench.broker import Broker, Watcher, running_broker
from scripts.bench.simulated_kiosks import SimulatedKiosk, until

KEY = sealing.new_key()
CLOSED = "The café is closed today."
PROXY = Path("/lib/systemd/systemd-socket-proxyd")


@pytest.fixture
def broker(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "RETRIES", RetryPolicy(first_wait_s=0.05))
    with running_broker(tmp_path / "broker") as running:
        yield running


@pytest.fixture
def watcher(broker):
    with closing(Watcher(broker)) as watching:
        yield watching


@pytest.fixture
def with_kiosks(broker, tmp_path):
    """Runs a coroutine function, which is given as many linked kiosks as it takes."""

    def run(job):
        async def whole():
            kiosks = [SimulatedKiosk(tmp_path / n) for n in job.__code__.co_varnames[:count]]
            try:
                for each in kiosks:
                    await each.join(broker, KEY)
                await job(*kiosks)
            finally:
                await asyncio.gather(*(each.link.stop() for each in kiosks))

        count = job.__code__.co_argcount
        asyncio.run(whole())

    return run


async def all_is_heard(sender, *receivers):
    """Whatever was published before this has been handled."""
    sender.post(marker := f"Marker {random.random()}.")
    await until(lambda: all(marker in each.notices for each in receivers))


def last(watcher, ending):
    return next((each for each in reversed(watcher.seen) if each.topic.endswith(ending)), None)


def test_an_alert_has_its_kind_and_kiosk_and_no_words_unless_chosen(with_kiosks, broker, watcher):
    @with_kiosks
    async def _(north):
        north.raise_alert(heard="my husband fell")
        await until(lambda: watcher.alerts() and last(watcher, "/report"))
        assert watcher.alerts()[0]["message"] == "north: A visitor reports an emergency"
        for words in (b"husband", b"swimming"):
            assert not any(words in each.payload for each in watcher.seen)
        await north.join(broker, KEY, sends_words=True)
        north.raise_alert(Matter.FAULT, "the tap leaks")
        await until(lambda: watcher.alerts()[1:])
        told = [(each["event_type"], each["heard"]) for each in watcher.alerts()]
        assert told == [("emergency", None), ("fault", "the tap leaks")]


def test_no_alert_is_lost_or_doubled_by_restarts(with_kiosks, broker, watcher):
    chance = random.Random(1)

    @with_kiosks
    async def _(north):
        for number in range(12):
            north.raise_alert()
            await asyncio.sleep(chance.uniform(0, 0.01))
            if number % 4:
                await north.link.stop()
                north.link.store.memory.sent_alerts = []  # as if it died before it could note them
                north.link.store.save()
                north.boot()
            else:
                await asyncio.to_thread(broker.stop)
                north.raise_alert()
                await until(lambda: "link" in north.troubles.current)
                await asyncio.to_thread(broker.start)
            await until(lambda: north.link.is_connected)
        north.raise_alert()
        await until(lambda: {each["number"] for each in watcher.alerts()} == set(north.raised))
        assert len(watcher.alerts()) == len(north.raised) == 16
        assert north.troubles.current == {}


@pytest.mark.parametrize(
    ("progress", "is_sent", "is_held", "since", "is_due"),
    [
        (Progress.WAITING, False, False, "2031", True),
        (Progress.WAITING, False, True, "", False),
        (Progress.WAITING, True, False, "", True),
        (Progress.SEEN, True, False, "", False),
        (Progress.ANSWERED, False, False, "2029", True),
        (Progress.ANSWERED, False, False, "2031", False),
    ],
)
def test_which_alerts_are_due(progress, is_sent, is_held, since, is_due):
    alert = Escalation(1, Matter.PERSON, datetime(2030, 5, 14), progress=progress)
    names = [alerts.name_of(alert)]
    assert alerts.due([alert], names * is_sent, names * is_held, since) == [alert] * is_due


def test_home_assistants_templates_show_an_alert_and_answer_it(with_kiosks, watcher):
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined)
    templates.filters["to_json"] = json.dumps

    def rendered(template, **given):
        state = json.loads(last(watcher, "/state").payload)
        return templates.from_string(template).render(value_json=state, **given)

    @with_kiosks
    async def _(north):
        north.raise_alert()
        await until(lambda: (state := last(watcher, "/state")) and b'"waiting": 1' in state.payload)
        parts = json.loads(last(watcher, "/config").payload)["components"]
        shown = {
            k: rendered(p["value_template"]) for k, p in parts.items() if "value_template" in p
        }
        assert (shown["emergency"], shown["problem"], shown["waiting"]) == ("ON", "OFF", "1")
        for count, name in enumerate(("seen", "reply"), 1):
            this = {"attributes": json.loads(rendered(parts[name]["json_attributes_template"]))}
            sent = rendered(parts[name]["command_template"], this=this, value='On my "way".')
            await asyncio.to_thread(watcher.publish, parts[name]["command_topic"], sent.encode())
            await until(lambda count=count: len(north.obeyed) == count)
        assert [each.command for each in north.obeyed] == ["seen", "answer"]
        assert north.obeyed[1].text == 'On my "way".'
        await until(lambda: any("/alerts/" in s.topic and not s.payload for s in watcher.seen))


def test_a_console_lists_the_others_and_answers_their_alerts(with_kiosks, broker):
    @with_kiosks
    async def _(north, south, stranger):
        await stranger.join(broker, sealing.new_key())

        async def listed(is_wanted):
            while not is_wanted(found := await north.link.others()):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            return found

        south.raise_alert(Matter.PERSON)
        waiting = listed(lambda found: found and found[0][1].alerts)
        [(kiosk, report, is_there)] = await asyncio.wait_for(waiting, 60)
        assert (report.name, is_there) == ("south", True)
        assert report.condition.unanswered == south.unanswered
        await north.link.respond(
            kiosk, seen := Response(token=report.alerts[0]["token"], do="seen")
        )
        await until(lambda: south.raised[1].progress is Progress.SEEN)
        await south.link.stop()
        await asyncio.wait_for(listed(lambda found: not found[0][2]), 60)
        with pytest.raises(UsherError, match="out of reach"):
            await north.link.respond(kiosk, seen)
        await north.link.forget(kiosk)
        assert await north.link.others() == []


def test_what_is_published_reaches_all_and_one_that_was_off(with_kiosks, broker, tmp_path):
    @with_kiosks
    async def _(north, south, west, apart):
        await apart.join(broker, KEY, follows=False)
        await west.link.stop()
        north.package = random.Random(0).randbytes(2 * sharing.PIECE_BYTES + 5)
        north.post(CLOSED)
        await north.link.publish(["knowledge"], tmp_path)
        await until(lambda: south.taken and CLOSED in south.notices)
        await north.link.stop()
        west.boot()
        await until(lambda: west.taken and CLOSED in west.notices)
        assert south.taken == west.taken == [north.package]

        south.post(CLOSED, is_on=False)
        south.package = b"newer"
        await south.link.publish(["knowledge"], tmp_path)
        north.boot()
        await until(lambda: north.taken and west.taken[1:] and not north.notices | west.notices)
        assert north.taken == west.taken[1:] == [b"newer"]
        assert (apart.taken, apart.notices) == ([], set())


def test_a_forged_replayed_or_oversized_message_changes_nothing(with_kiosks, watcher, tmp_path):
    @with_kiosks
    async def _(north, south):
        north.package = b"first"
        north.post(CLOSED)
        await north.link.publish(["knowledge"], tmp_path)
        await until(lambda: south.taken and south.notices and last(watcher, "/shared/knowledge"))
        recorded = [
            each for each in watcher.seen if "/shared/" in each.topic or "/file/" in each.topic
        ]
        north.package = b"second"
        north.post(CLOSED, is_on=False)
        await north.link.publish(["knowledge"], tmp_path)
        await until(lambda: south.taken[1:] and not south.notices)
        south.raise_alert()
        await until(watcher.alerts)
        own, token = f"usher/{south.link.store.memory.kiosk}", watcher.alerts()[0]["token"]
        await south.link.stop()
        south.boot()  # so that it has only its disk to tell it what is old
        await until(lambda: south.link.is_connected)

        topic = "usher/0123456789ab/shared/notices"
        later = next(iter(north.link.store.memory.notices.values())).model_copy(
            update={"is_on": True, "version": (2**40, "x")}
        )
        notices = sharing.Notices(each=[later])
        padded = notices.model_dump_json().encode() + b" " * connection.MAX_PACKET_BYTES
        for sent in [
            *((each.topic, each.payload) for each in recorded),
            (topic, notices.model_dump_json().encode()),
            (topic, sealing.Seal(sealing.new_key()).close(topic, notices)),
            (topic, sealing.Seal(KEY).close("usher/other/shared/notices", notices)),
            (topic, sealing.Seal(KEY).close(topic, padded)),
            (topic, b"x"),
            (f"{own}/respond", b'{"do": "answer", "text": "Leave now.", "token": "\xc3\xa9"}'),
            (f"{own}/respond", b"[" * 100_000),
            (f"{own}/respond", json.dumps({"do": "answer", "token": token, "text": "a " * 9000})),
        ]:
            await asyncio.to_thread(watcher.publish, *sent)
        await all_is_heard(north, south)
        assert (south.taken, south.obeyed) == ([b"first", b"second"], [])
        assert CLOSED not in south.notices and south.troubles.current == {}

        await asyncio.to_thread(watcher.publish, topic, sealing.Seal(KEY).close(topic, notices))
        await until(lambda: CLOSED in south.notices)  # so those above were refused for their fault


def test_someone_elses_message_on_its_topic_keeps_no_alert_back(with_kiosks, watcher):
    @with_kiosks
    async def _(north):
        await north.link.stop()
        north.raise_alert()
        topic = f"usher/{north.link.store.memory.kiosk}/alerts/{alerts.name_of(north.raised[1])}"
        await asyncio.to_thread(watcher.publish, topic, b"{}", True)
        north.boot()
        await until(lambda: any("token" in each for each in watcher.alerts()))


def test_each_fault_of_set_up_is_named(with_kiosks, broker, tmp_path):
    (tmp_path / "other").mkdir()
    other = Broker(tmp_path / "other")  # never started

    @with_kiosks
    async def _(north):
        for wrong, words in [
            ({"password": "wrong"}, "user name or the password"),
            ({"authority": other.authority}, "certificate is not trusted"),
            ({"authority": ""}, "certificate is not trusted"),
            ({"port": other.port}, "cannot be reached"),
        ]:
            await north.join(broker, KEY, **wrong)
            assert not north.link.is_connected and words in north.troubles.current["link"]
        await north.join(broker, KEY)
        assert north.link.is_connected and north.troubles.current == {}


def test_turned_off_it_leaves_nothing_on_the_broker(with_kiosks, broker, watcher, tmp_path):
    @with_kiosks
    async def _(north):
        north.package = b"all"
        north.raise_alert()
        north.post(CLOSED)
        await north.link.publish(["persona"], tmp_path)
        await until(lambda: all(last(watcher, e) for e in ("/persona", "/report", "/notices")))
        await north.join(broker, KEY, on=False)
        assert not (north.data / "console" / ADDRESS).exists()
        with closing(Watcher(broker)) as later:
            await asyncio.to_thread(later.publish, "marker", b"x")
            await until(lambda: later.seen)
            assert [each.topic for each in later.seen] == ["marker"]


@pytest.mark.skipif(not PROXY.exists(), reason="systemd is not installed")
def test_in_the_sandbox_it_goes_through_the_relay(broker, watcher, tmp_path, monkeypatch):
    """The unit's own command runs, and the kiosk can make no IP socket."""
    unit = (Path(__file__).parents[3] / "systemd/usher-link.service").read_text()
    script = unit.partition("ExecStart=/bin/sh -c '")[2].partition("'\n")[0].replace("$$", "$")
    script = script.replace("/opt/usher/data", str(tmp_path / "north"))
    relay, make = tmp_path / "relay", socket.socket.__init__

    def without_ip(self, family=-1, *others, **options):
        assert family not in (socket.AF_INET, socket.AF_INET6)
        make(self, family, *others, **options)

    async def job(north):
        await north.join(broker, KEY)
        north.raise_alert()
        await until(watcher.alerts)
        await north.link.stop()

    with subprocess.Popen(["systemd-socket-activate", "-l", relay, "sh", "-c", script]) as proxy:
        try:
            asyncio.run(until(relay.exists))
            monkeypatch.setenv("USHER_RELAY", str(relay))
            monkeypatch.setattr(socket.socket, "__init__", without_ip)
            asyncio.run(job(SimulatedKiosk(tmp_path / "north")))
        finally:
            proxy.kill()
    assert watcher.alerts()[0]["kiosk"] == "north"


def test_a_key_may_be_typed_loosely_but_not_wrongly():
    assert LinkSettings(key=f" {KEY.lower().replace('-', ' ')}\n").key == KEY
    for key in (KEY[:-5], ("B" if KEY[0] == "A" else "A") + KEY[1:], "", "é"):
        with pytest.raises(ValidationError, match="not a whole key"):
            LinkSettings(key=key)


def test_it_is_off_by_default_and_says_when_its_file_is_damaged(tmp_path):
    store = LinkStore(tmp_path)
    assert not (store.settings.on or store.is_damaged or any(tmp_path.iterdir()))
    store.configure(LinkSettings(on=True, host="[::1]"))
    assert (store.folder / ADDRESS).read_text() == "[::1]:8883"
    assert LinkStore(tmp_path).settings == store.settings
    (store.folder / "link.json").write_text("{")
    assert LinkStore(tmp_path).is_damaged
