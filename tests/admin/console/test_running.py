"""The routes for settings, talk, people and health, on a real appliance."""

import asyncio
import csv
import io
import json
import struct
import subprocess
import time
from datetime import datetime, timedelta

import numpy as np
import pytest
import soundfile
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

from firmware_app.admin.console.live_view import Shared
from firmware_app.admin.console.routes import health
from firmware_app.admin.console.routes.common import as_csv
from firmware_app.admin.demo import Visitors
from firmware_app.contracts.control import Module
from firmware_app.contracts.storage import Visitor
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language.en.identity import notice
from firmware_app.settings.loading import settings_from
from tests.admin.console.conftest import PASSWORD, Client
from tests.virtual import run


def event_from(live, name):
    for _ in range(1000):
        if (message := json.loads(live.recv(60))).get("event") == name:
            return message
    raise AssertionError(f"no {name}")


def colour_of(picture):
    return np.array(Image.open(io.BytesIO(picture)).getpixel((2, 2)))


def test_a_program_can_change_the_persona_but_not_over_someone_elses_change(api, usher):
    persona = api.ok("GET", "/api/persona")
    saved = api.ok("PUT", "/api/persona", persona | {"name": "Marlow"})
    assert saved == api.ok("GET", "/api/persona")
    assert usher.appliance.settings.persona.name == "Marlow"
    late = api.put("/api/persona", json=persona | {"role": "a porter"})
    assert (late.status_code, late.json()["current"]) == (409, saved)
    bad = api.put("/api/persona", json=saved | {"name": "x" * 41})
    assert list(bad.json()["fields"]) == ["persona.name"]
    assert "Marlow" in api.ok("GET", "/api/notice")["title"]
    api.ok("POST", "/api/settings/undo", {"version": api.ok("GET", "/api/settings")["version"]})
    assert api.ok("GET", "/api/persona") == persona


def test_a_client_that_knows_only_the_first_settings_leaves_the_others_alone(api, usher):
    newer = {"manner": "dry", "staff": "the desk", "lines": {"joke": ["Ha."]}}
    assert api.change(persona=newer, look__idle_line="Ahoy!").is_success
    persona = {k: v for k, v in api.ok("GET", "/api/persona").items() if k not in newer}
    saved = api.ok("PUT", "/api/persona", persona | {"name": "Marlow"})
    assert saved.items() >= (newer | {"name": "Marlow"}).items()
    assert list(api.put("/api/persona", json={"name": "Bo"}).json()["fields"]) == [
        f"persona.{key}" for key in ("role", "tone", "backstory", "traits", "examples")
    ]
    colours = dict.fromkeys(("skin", "eyes", "accent", "background"), "#405060")
    assert api.change(look=colours).is_success
    look = usher.appliance.settings.look
    assert (look.skin, look.idle_line) == ("#405060", "Ahoy!")
    for _ in range(3):
        api.ok("POST", "/api/settings/undo", {"version": api.ok("GET", "/api/settings")["version"]})


def test_the_written_lines_follow_the_manner_or_else_the_tone(api):
    def lines(**asked):
        return api.ok("GET", "/api/persona/lines", params=asked)

    assert list(lines()["written"]) == list(LINE_KINDS) and all(lines()["written"].values())
    assert lines(tone="dry and witty") == lines(manner="dry") | {"nearest": "dry"}
    assert lines(manner="formal", tone="dry and witty")["written"] != lines(manner="dry")["written"]
    assert list(api.get("/api/persona/lines?manner=rude").json()["fields"]) == ["manner"]


def test_a_look_can_be_previewed_and_once_saved_is_on_the_live_face(api):
    preview = api.get("/api/face.jpg", params={"background": "#a01010"}).content
    assert colour_of(preview)[0] > 2 * colour_of(preview)[2]
    assert list(api.get("/api/face.jpg?skin=red").json()["fields"]) == ["look.skin"]
    with api.socket("/api/face") as face:
        before = colour_of(face.recv(60))
        assert api.change(look__background="#a01010").json()["restart"] == []
        face.send("next")
        after = colour_of(face.recv(60))
    assert before[2] > before[0] and after[0] > 2 * after[2]
    assert api.change(look__background=None).is_success


def test_viewers_share_each_picture_and_a_slow_one_skips(clock):
    made = []

    async def make():
        made.append(clock.monotonic())
        return len(made)

    async def watch(shared, takes_s):
        seen = []
        while clock.monotonic() < 2:
            seen.append(await shared.next())
            await asyncio.sleep(takes_s)
        return seen

    async def main():
        shared = Shared(make, clock, 0.1)
        seen = await asyncio.gather(*(watch(shared, s) for s in (0.001, 0.02, 0.03, 0.55)))
        await asyncio.sleep(10)
        return seen

    fast, _, _, slow = run(clock, main())
    assert fast == list(range(1, len(made) + 1)) and len(made) <= 22 and made[-1] < 2.2
    assert len(slow) == 4 and min(np.diff(slow)) >= 5


def test_a_voice_can_be_heard_before_it_is_saved(api, usher):
    def seconds(pace):
        response = api.post("/api/voices/sample", json={"changes": {"speaking.pace": pace}})
        return soundfile.info(io.BytesIO(response.content)).duration

    assert seconds(0.6) > 1.3 * seconds(1.5) > 1
    assert usher.appliance.settings.speaking.pace == 1
    assert "en_US-ljspeech-medium" in [v["id"] for v in api.ok("GET", "/api/voices")["voices"]]
    named = {"changes": {"models.voice": "voice.onnx"}}
    assert api.post("/api/voices/sample", json=named).status_code == 422


def test_the_browser_can_be_microphone_and_speaker(api, paths):
    said = Visitors(paths.voice).say("How much is a family ticket?", 48_000)
    samples = (np.concatenate([np.zeros(9600), said, np.zeros(72_000)]) * 32_767).astype("<i2")
    with api.socket("/api/live") as live, api.socket("/api/sound?rate=48000") as sound:
        with api.socket("/api/sound") as second, pytest.raises(ConnectionClosed) as closed:
            second.recv(60)
        assert closed.value.rcvd.code == 4409
        for block in np.array_split(samples, len(samples) // 2400):
            sound.send(block.tobytes())
            time.sleep(len(block) / 48_000)
        replied = event_from(live, "replied")
        assert "£22" in replied["text"] and replied["sources"][0]["document"] == "guide.md"
        voice = sound.recv(60)
        assert struct.unpack_from("<I", voice)[0] >= 16_000 and len(voice) > 100
    api.ok("POST", "/api/talk/end")


def test_a_typed_answer_has_its_source_its_trace_and_its_count(api):
    before = api.ok("GET", "/api/usage")["total"]
    reply = api.ok("POST", "/api/talk", {"text": "How tall is the Pemberton Wheel?"})
    assert "seven metres" in reply["spoken"] and reply["sources"][0]["document"] == "guide.md"
    (turn,) = api.ok("GET", "/api/trace?last=1")["turns"]
    assert turn["during_visit"]["heard"] == "How tall is the Pemberton Wheel?"
    assert api.get("/api/trace?since=soon").status_code == 422
    api.ok("POST", "/api/talk/end")
    use = api.ok("GET", "/api/usage?days=3")
    assert use["total"]["answered"] == before["answered"] + 1 and len(use["days"]) == 3
    rows = list(csv.DictReader(io.StringIO(api.get("/api/usage.csv").content.decode("utf-8-sig"))))
    assert sum(int(row["visits"]) for row in rows) == before["visits"] + 1


def test_commands_show_in_the_live_view(api):
    with api.socket("/api/live") as live:
        api.ok("POST", "/api/commands", {"command": "pause"})
        messages = (json.loads(live.recv(60)) for _ in range(1000))
        assert any(each.get("status", {}).get("mode") == "paused" for each in messages)
        assert next(each for each in messages if each["type"] == "look")["look"]["mood"]
    api.ok("POST", "/api/commands", {"command": "resume"})
    assert api.post("/api/commands", json={"command": "dance"}).status_code == 422
    assert api.post("/api/commands", json={"command": "seen", "number": 99}).status_code == 409


def test_a_socket_closes_when_its_login_ends(usher, cheap_hash):
    client = Client(usher.address).enter("/setup", code=usher.start_over(), password=PASSWORD)
    with client.socket("/api/live") as live, pytest.raises(ConnectionClosed) as closed:
        live.recv(60)
        client.ok("POST", "/api/logout")
        for _ in range(1000):
            live.recv(60)
    assert closed.value.rcvd.code == 4401


def test_people_are_paged_found_exported_and_erased(api, usher):
    store, now = usher.console.site.store(Module.USER_STATE), datetime.now().replace(microsecond=0)
    for days, name in enumerate(["Noor", "<b>100%</b>", "Ivo"]):
        seen = now - timedelta(days=days)
        asyncio.run(store.keep_visitor(Visitor(f"a/{days}", name, "yes", seen, seen, "{}")))
    page = api.ok("GET", "/api/people?offset=2&limit=1")
    assert (page["total"], page["people"][0]["name"]) == (3, "Ivo")
    assert page["people"][0]["expires_at"] == (now + timedelta(days=363)).isoformat()
    (found,) = api.ok("GET", "/api/people", params={"search": "%"})["people"]
    assert api.ok("GET", "/api/person", params={"id": found["id"]})["name"] == "<b>100%</b>"
    api.ok("DELETE", "/api/person", params={"id": found["id"]})
    assert api.get("/api/person", params={"id": found["id"]}).status_code == 404
    assert api.ok("GET", "/api/people")["total"] == 2


@pytest.mark.parametrize(
    "chosen, says, does_not",
    [
        ({}, "at most 1 year after", "every voice"),
        ({"social": {"keep_days": 30}}, "at most 30 days after", "1 year after"),
        ({"privacy": {"recognition": "always"}}, "every voice", "only once"),
        ({"privacy": {"recognition": "off"}}, "takes no voiceprints", "18 or over"),
        ({"social": {"remember": False}}, "takes no voiceprints", "18 or over"),
        ({"camera": {"source": "off"}}, "microphone", "camera"),
        ({"retention": {"replies_days": 0}}, "could not answer", "own replies"),
    ],
)
def test_the_notice_follows_the_settings(tmp_path, chosen, says, does_not):
    text = str(notice(settings_from(chosen, tmp_path), False, False))
    assert says in text and does_not not in text


def test_health_the_checks_and_the_metrics_agree(api, usher):
    usher.troubles("camera", "The camera is unplugged. Plug it in.")
    now = api.ok("GET", "/api/health")
    assert now["devices"]["camera"] == {"ok": False, "trouble": usher.troubles.current["camera"]}
    assert api.ok("GET", "/api/checks")["camera"] == now["devices"]["camera"] | {"people": 0}
    assert now["memory"]["usher_mb"] > 100 and now["history"]
    assert api.get("/api/health.csv").text.splitlines()[1].startswith(now["history"][0]["at"])
    families = {f.name: f for f in text_string_to_metric_families(api.get("/api/metrics").text)}
    assert families["usher_frames"].samples[0].value >= now["frames"]
    assert {"part": "camera"} in [each.labels for each in families["usher_trouble"].samples]
    usher.troubles("camera", None)


def test_the_doctors_report_has_the_kiosks_troubles_and_nothing_of_a_visitor(api, usher):
    usher.appliance.type("My name is Zebedee, and I have lost my child!").result(60)
    usher.appliance.end_visit().result(60)
    usher.troubles("camera", "The camera is unplugged. Plug it in.")
    report = api.get("/api/doctor.txt", timeout=300).text
    usher.troubles("camera", None)
    assert "warning  camera       The camera is unplugged. Plug it in." in report
    assert "ok       databases" in report and "Zebedee" not in report


def test_a_visitors_words_stay_text_in_a_spreadsheet():
    asked = ["=1+1", " \t@SUM(A1)", "-2", "a;+b", 'a,"b"\r\n=c', "Café?", -3]
    text = as_csv("a.csv", ["q"], ({"q": each} for each in asked)).body.decode("utf-8-sig")
    cells = [row[0] for row in csv.reader(io.StringIO(text))]
    assert cells == ["q", "'=1+1", "'@SUM(A1)", "'-2", "a;'+b", 'a,"b" =c', "Café?", "-3"]


def test_the_clock_is_set_in_ushers_own_zone_or_says_why_not(api, monkeypatch):
    commands, outcome = [], [0, ""]

    def timedatectl(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, outcome[0], "", outcome[1])

    monkeypatch.setattr(health, "run", timedatectl)
    assert api.change(clock__zone="Asia/Tokyo").is_success
    try:
        assert api.ok("PUT", "/api/clock", {"now": "2030-01-01T09:00"})["zone"] == "Asia/Tokyo"
    finally:
        assert api.change(clock__zone=None).is_success
    assert [command[-2:] for command in commands] == [["set-time", "@1893456000"]]
    assert "now" in api.put("/api/clock", json={"now": "1970-01-01T09:00"}).json()["fields"]
    outcome[:] = 1, "Failed to set time: Access denied"
    refusal = api.put("/api/clock", json={"now": "2030-01-01T09:00"})
    assert refusal.status_code == 409 and "Access denied" in refusal.json()["error"]
