"""The venue's logo: how it is added, refused, kept and carried to another kiosk."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from firmware_app.admin.console import limits, logos
from tests.admin.console.conftest import until


def picture(colour="magenta", size=(300, 100), kind="PNG", mode="RGBA"):
    Image.new(mode, size, colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


def has_magenta(jpeg):
    pixels = np.asarray(Image.open(io.BytesIO(jpeg)), int)
    return (np.abs(pixels - (255, 0, 255)).max(axis=2) < 20).sum() > 1000


@pytest.fixture
def logo(api):
    name = api.ok("POST", "/api/logo", content=picture())["logo"]
    assert api.change(look__logo=name).is_success
    yield name
    api.change(look__logo=None)


def shown(usher):
    return usher.appliance.peripherals.frame.branding.logo


def test_it_reaches_the_screen_and_the_preview_and_can_be_removed(api, usher, logo):
    until(lambda: shown(usher))
    assert has_magenta(api.get("/api/screen.jpg").content)
    assert not has_magenta(api.get("/api/screen.jpg?logo=").content)
    api.change(look__logo="")
    until(lambda: not shown(usher))


@pytest.mark.parametrize(
    ("make", "status", "words"),
    [
        (bytes, 422, "empty"),
        (lambda: b"<svg></svg>", 422, "not a PNG, JPEG, GIF or WebP"),
        (lambda: picture()[:60], 422, "damaged"),
        (lambda: picture((0, 0, 0, 0)), 422, "see-through"),
        (lambda: picture(1, (7000, 7000), mode="1"), 422, "40 million pixels"),
        (lambda: picture() + bytes(limits.LOGO_BYTES), 413, "5 MB"),
    ],
)
def test_one_that_cannot_be_shown_is_refused_with_the_cause(api, usher, make, status, words):
    before = set(usher.data.glob("pictures/*"))
    response = api.post("/api/logo", content=make())
    assert response.status_code == status and words in response.json()["error"]
    assert set(usher.data.glob("pictures/*")) == before


def test_the_setting_names_only_a_logo_that_was_added(api, usher, tmp_path):
    (outside := tmp_path / "outside.png").write_bytes(picture())
    for name in (str(outside), "../outside.png", "usher.db", f"pictures/logo-{'0' * 24}.png", 5):
        assert list(api.change(look__logo=name).json()["fields"]) == ["look.logo"]
    assert not has_magenta(api.get("/api/screen.jpg", params={"logo": str(outside)}).content)


def test_a_change_of_documents_spares_it_and_only_a_few_others_are_kept(api, usher, logo):
    with usher.console.site.library.editing():
        pass
    others = [picture((level, 0, 0), kind="JPEG", mode="RGB") for level in range(0, 240, 30)]
    names = [api.ok("POST", "/api/logo", content=each)["logo"] for each in others]
    kept = {f"pictures/{path.name}" for path in usher.data.glob("pictures/logo-*")}
    assert kept == {logo, *names[-logos.KEPT :]}


@pytest.mark.parametrize(
    ("method", "out", "back"), [("GET", "export", "import"), ("POST", "backup", "restore")]
)
def test_it_comes_back_with_an_export_or_a_backup(api, usher, logo, method, out, back):
    file = api.request(method, f"/api/{out}").content
    api.change(look__logo="")
    (usher.data / logo).unlink()
    until(lambda: not shown(usher))
    assert api.finish(api.post(f"/api/{back}", content=file))["state"] == "done"
    assert (usher.data / logo).read_bytes() == picture()
    assert usher.appliance.settings.look.logo == logo
    until(lambda: shown(usher))


def test_a_missing_file_stops_neither_a_save_nor_an_export(api, usher, logo):
    (usher.data / logo).unlink()
    assert api.change(look={"logo": logo, "attract": True}).is_success
    with zipfile.ZipFile(io.BytesIO(api.get("/api/export").content)) as archive:
        assert json.loads(archive.read("usher.json"))["settings"]["look.logo"] == ""


@pytest.mark.parametrize("name", ["../logo.png", f"pictures/logo-{'0' * 24}.png"])
def test_an_export_with_a_bad_logo_is_refused(api, usher, name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        contents = {"format": 1, "settings": {"look.logo": name}, "documents": []}
        archive.writestr("usher.json", json.dumps(contents))
        archive.writestr(name, picture()[:60])
    job = api.finish(api.post("/api/import", content=file.getvalue()))
    assert "damaged" in job["error"] and usher.appliance.settings.look.logo == ""
