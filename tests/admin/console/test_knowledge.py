"""Documents, answers, places, the export and backups, on a real appliance."""

import asyncio
import io
import json
import queue
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore
from firmware_app.admin.client import send
from firmware_app.admin.console import changes, job_process, limits, package
from firmware_app.admin.knowledge import open_library, untold
from firmware_app.app.data_folder import open_storage
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ReadTrace
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from tests.admin.console.conftest import until

TABLE = b"\xef\xbb\xbfPlace,Where,Map\r\nBoathouse,By the weir,maps/weir.png\r\n"


def png():
    Image.new("RGB", (8, 8), "red").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def upload(api, files, **options):
    return api.post("/api/documents", files=[("files", f) for f in files.items()], data=options)


def asked(usher, question):
    """Without waiting for it to be spoken."""
    replies = queue.SimpleQueue()
    with usher.appliance.event_bus.watch(
        lambda event, at, **said: event == "replied" and replies.put(said)
    ):
        usher.appliance.type(question)
        text = replies.get(timeout=120)["text"]
    usher.appliance.end_visit().result(120)
    return text


def place(api, name):
    return next((p for p in api.ok("GET", "/api/places")["places"] if p["name"] == name), None)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_an_upload_is_understood_at_once_and_goes_to_the_next_kiosk(api, usher, tmp_path):
    files = {"../Café list.csv": TABLE, "weir.png": png()}
    job = api.finish(upload(api, files, last_day="2099-01-01", first_day=""))
    assert (job["error"], job["result"]) == (None, {"documents": ["Café list.csv"], "copies": {}})
    assert "by the weir" in asked(usher, "Where is the boathouse?")
    assert upload(api, files).json()["existing"] == ["Café list.csv"]
    understood = api.ok("GET", "/api/document", params={"name": "Café list.csv"})
    assert (understood["kinds"], understood["last_day"]) == ({"place": 1}, "2099-01-01")

    assert api.change(look__eyes="#123456").is_success
    exported = api.get("/api/export").content
    members = zipfile.ZipFile(io.BytesIO(exported)).namelist()
    assert [name.partition("/")[0] for name in members] == ["usher.json", "pictures"]
    api.ok("DELETE", "/api/document", params={k: understood[k] for k in ("name", "version")})
    assert api.change(look__eyes=None).is_success
    assert not place(api, "Boathouse") and not list(usher.data.glob("pictures/*"))

    assert api.finish(api.post("/api/import", content=exported))["error"] is None
    assert place(api, "Boathouse")["has_picture"] and (usher.data / members[1]).is_file()
    assert usher.appliance.settings.look.eyes == "#123456"
    assert not list(usher.data.glob("console/scratch/*"))


def test_a_bad_upload_is_explained_and_leaves_nothing(api, usher):
    before = api.ok("GET", "/api/documents")
    job = api.finish(upload(api, {"good.md": b"We sell tea.", "empty.txt": b""}))
    assert job["state"] == "failed" and job["error"].startswith("empty.txt: it is empty")
    for files in ({"only.png": png()}, {"..": b"x"}, {"x" * 300: b"x"}):
        assert list(upload(api, files).json()["fields"]) == ["files"]
    assert "last_day" in upload(api, {"a.md": b"x"}, last_day="soon").json()["fields"]
    assert api.post("/api/documents", json={}).status_code == 422
    many = {f"{number}.md": b"x" for number in range(limits.UPLOAD_FILES + 1)}
    assert upload(api, many).status_code == 413
    assert api.ok("GET", "/api/documents") == before
    assert not list(usher.data.glob("console/scratch/*"))


def test_an_upload_cannot_show_the_kiosks_own_files_or_unzip_without_end(tmp_path, text_models):
    (folder := tmp_path / "upload").mkdir()
    (private := tmp_path / "private.png").write_bytes(png())
    word = zipped(folder / "a.docx", {"word/document.xml": b" " * 41_000_000})
    with open_library(tmp_path / "data", embedder=text_models.retriever) as library:
        for name in (private, "../private.png", "..%2Fprivate.png"):
            (table := folder / "a.csv").write_text(f"Place,Where,Map\nShop,By the gate,{name}\n")
            with pytest.raises(UsherError, match="is not there"):
                library.add([table], uploaded=True)
        with pytest.raises(UsherError, match="over the limit"):
            library.add([word], uploaded=True)


def test_unanswered_questions_are_grouped_ranked_and_taught_together(api, usher):
    drones = ["Can I fly my drone?", "Are drones allowed?", "Can we fly our drone here?"]
    store = usher.console.site.store(Module.CONTROL)
    for question in [*drones, "Is there a sauna?", "Is there a sauna?", "Do you sell stamps?"]:
        asyncio.run(store.log_unanswered(question))

    def groups():
        found = until(lambda: not (a := api.ok("GET", "/api/unanswered"))["grouping"] and a)
        return [(g["times"], {q["question"] for q in g["questions"]}) for g in found["groups"]]

    assert groups()[:2] == [(3, set(drones)), (2, {"Is there a sauna?"})]
    assert "Is there a sauna?,2" in api.get("/api/unanswered.csv").text
    taught = api.ok(
        "PUT", "/api/answers", {"questions": drones, "answer": "Fly in the meadow only."}
    )
    assert all("meadow only" in asked(usher, question) for question in drones[1:])
    api.ok("POST", "/api/unanswered/dismiss", {"questions": ["Is there a sauna?"]})
    assert groups() == [(1, {"Do you sell stamps?"})]

    again = api.put("/api/answers", json={"questions": drones[1:], "answer": "No."})
    assert again.status_code == 409
    edited = api.ok("PUT", "/api/answers", taught | {"answer": "Kites only."})
    assert api.put("/api/answers", json=taught).status_code == 409
    assert api.ok("GET", "/api/answers")["answers"] == [edited]
    assert "Kites only" in asked(usher, drones[0])
    assert list(api.put("/api/answers", json=edited | {"answer": "?"}).json()["fields"]) == [
        "answer"
    ]


def test_a_passage_can_be_corrected_by_one_editor_at_a_time(api, usher):
    found = api.ok("GET", "/api/document?name=guide.md&search=CHILD ticket")
    edit = {"name": "guide.md", "version": found["version"], "index": found["items"][0]["index"]}
    saved = api.ok("PATCH", "/api/document", edit | {"text": "A child ticket costs £5."})
    assert "£5" in asked(usher, "How much is a child ticket?")
    assert api.patch("/api/document", json=edit | {"text": None}).status_code == 409
    assert api.delete(f"/api/document?name=guide.md&version={found['version']}").status_code == 409
    hours = edit | {"version": saved["version"], "index": 0, "text": "We never close."}
    assert "cannot be reworded" in api.patch("/api/document", json=hours).json()["error"]
    assert api.get("/api/document?name=none").status_code == 404


def test_places_can_be_added_moved_and_removed(api, usher):
    shop = place(api, "Shop")
    moved = {"name": "Shop", "where": "In the old stables", "step_free_route": "Use the ramp"}
    moved |= {"document": shop["document"], "version": shop["version"], "was": "Shop"}
    assert api.ok("PUT", "/api/places", moved)["text"] == "The shop is in the old stables."
    assert "old stables" in asked(usher, "Where is the shop?")
    assert api.put("/api/places", json=moved).status_code == 409
    assert api.put("/api/places", json={"name": "shop"}).status_code == 409
    new = api.ok("PUT", "/api/places", {"name": "Cloakroom", "where": "Behind the stairs"})
    assert "behind the stairs" in asked(usher, "Where is the cloakroom?")
    api.ok("DELETE", "/api/places", params={k: new[k] for k in ("document", "version", "name")})
    assert not place(api, "Cloakroom")


def test_a_backup_is_downloaded_and_restored_while_it_runs(api, usher):
    backup = api.post("/api/backup").content
    api.ok("PUT", "/api/places", {"name": "Loft", "where": "Upstairs"})
    assert api.change(audio__volume=0.3).is_success
    assert api.finish(api.post("/api/restore", content=backup))["error"] is None
    assert not place(api, "Loft") and usher.appliance.settings.audio.volume == 0.8
    undoing, *_ = api.ok("GET", "/api/backups")["backups"]
    assert len(api.get(f"/api/backups/{undoing['name']}").content) == undoing["bytes"]
    assert api.get("/api/backups/token").status_code == 404
    assert not list(usher.data.glob("console/scratch/*"))


def test_a_backup_cannot_bring_in_a_models_path(tmp_path, clock):
    with open_storage(theirs := tmp_path / "theirs", clock, TroubleList()):
        (theirs / "settings.toml").write_text('[models]\ntalk = "mine.gguf"\n', "utf-8-sig")
    back_up(theirs, file := tmp_path / "theirs.usher", clock)
    with pytest.raises(UsherError, match=r"models\.talk"):
        job_process.restore(tmp_path / "ours", untold, str(file))
    changes.check_restorable({"models": {"talk": "mine.gguf"}}, {"models": {"talk": "mine.gguf"}})


def contents(settings=None, **passage):
    document = {"name": "a.md", "validity": {}, "typed": False}
    document["passages"] = [{"document": "a.md", "heading": "", "text": "Tea."} | passage]
    return json.dumps({"format": 1, "settings": settings or {}, "documents": [document]})


@pytest.mark.parametrize(
    "members, words",
    [
        (lambda: {"other": "x"}, "not an export"),
        (lambda: {"usher.json": "[" * 10_000}, "not an export"),
        (lambda: {"usher.json": '{"format": 2, "unknown": 1}'}, "newer Usher"),
        (lambda: {"usher.json": b" " * 41_000_000}, "holds up to"),
        (lambda: {"usher.json": contents({"look.eyes": "red"})}, "look.eyes"),
        (
            lambda: {"usher.json": contents(place={"name": "A", "picture": "../a"}), "../a": "x"},
            "not an export",
        ),
    ],
)
def test_a_bad_import_changes_nothing(tmp_path, members, words):
    with pytest.raises(UsherError, match=words):
        package.examine(tmp_path / "data", zipped(tmp_path / "file", members()))
    assert not (tmp_path / "data").exists()


def test_an_import_sets_nothing_but_the_persona(tmp_path):
    settings = {"persona.name": "Bo", "models.talk": "x", "models.voice": "x", "audio.volume": 0}
    text = json.dumps({"format": 1, "settings": settings, "documents": []})
    taken = package.examine(tmp_path / "data", zipped(tmp_path / "f", {"usher.json": text}))
    assert taken["settings"] == {"persona.name": "Bo"} and taken["notes"]


def test_an_import_that_is_refused_halfway_changes_nothing(api, usher, tmp_path):
    """Its settings can be used, but a picture in it is no picture."""
    place = {"name": "A", "picture": "pictures/ab.png"}
    members = {"usher.json": contents({"look.eyes": "#654321"}, place=place), place["picture"]: "x"}
    before = api.ok("GET", "/api/documents"), api.ok("GET", "/api/settings")
    job = api.finish(api.post("/api/import", content=zipped(tmp_path / "f", members).read_bytes()))
    assert "not a PNG" in job["error"]
    assert (api.ok("GET", "/api/documents"), api.ok("GET", "/api/settings")) == before


def test_overlapping_calls_to_talk_each_get_their_reply(api, usher):
    api.ok("POST", "/api/talk/end")
    with ThreadPoolExecutor() as pool:
        replies = pool.map(
            lambda _: api.ok("POST", "/api/talk", {"text": "What time is it?"}), "ab"
        )
        assert [(bool(each["text"]), each["interrupted"]) for each in replies] == [
            (True, False)
        ] * 2


def test_a_downloaded_backup_has_the_latest_reply(api, usher, tmp_path):
    usher.appliance.type("What day is it?").result(120)
    (file := tmp_path / "new.usher").write_bytes(api.post("/api/backup").content)
    restore(tmp_path / "other", file, SystemClock())
    [theirs] = send(tmp_path / "other", ReadTrace({}))
    assert theirs["number"] == api.ok("GET", "/api/trace?last=1")["turns"][0]["number"]


def test_use_that_was_counted_in_a_later_time_zone_is_still_todays(api, usher):
    store = usher.console.site.store(Module.CONTROL)
    assert api.change(clock__zone="Pacific/Kiritimati").is_success
    asyncio.run(store.count({"visits": 1000}))
    assert api.change(clock__zone="Pacific/Pago_Pago").is_success
    try:
        assert api.ok("GET", "/api/usage?days=1")["total"]["visits"] >= 1000
    finally:
        assert api.change(clock__zone=None).is_success
