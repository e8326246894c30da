import os
import re
from contextlib import contextmanager

import httpx
import pytest

from firmware_app.host import choices, first_boot, page, wifi
from firmware_app.host.choices import Choices

CLEAN = "name = front-desk\ntime_zone = Asia/Tokyo\nwifi_name = Café\nwifi_password = a=b #c:d1\n"
CHOSEN = Choices("front-desk", "Asia/Tokyo", "Café", "a=b #c:d1")
FILLED = {"name": "Foyer", "time_zone": "Europe/London", "wifi_name": "Lobby"}


def boot_with(board, content, name="usher.txt"):
    path = board.root / "bootfs" / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    first_boot.boot(board.machine)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "  \r\n\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        choices.BLANK_SETUP_FILE + CLEAN,
        'Name: Front Desk\n\tTime zone:asia/tokyo\nWi-Fi name = “Café”\nWIFI_PASSWORD="a=b #c:d1"',
    ],
)
def test_the_file_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "usher.txt").write_bytes(text.encode())
    assert choices.read_setup_file(tmp_path / "usher.txt") == CHOSEN


@pytest.mark.parametrize("name", choices.NAMES)
def test_the_file_is_applied_and_then_holds_no_password(board, name):
    path = boot_with(board, CLEAN, name)
    assert path.read_bytes() == choices.BLANK_SETUP_FILE.encode()
    assert board.saved(wifi.CLIENT)["wifi-security"]["psk"] == r"a=b\s#c:d1"
    assert next(board.root.rglob("*.nmconnection")).stat().st_mode & 0o077 == 0
    assert (board.home / first_boot.IDENTITY_FILE).read_text() == "NAME=front-desk\nTZ=Asia/Tokyo\n"
    applied = [["hostname", "front-desk"], ["iw", "reg", "set", "JP"]]
    assert board.commands == applied

    first_boot.boot(board.machine)
    assert board.commands == applied * 2
    assert (board.saved(wifi.CLIENT) is not None, board.notice) == (True, None)


def test_with_a_read_only_system_only_the_boot_partition_is_opened(board, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    boot_with(board, CLEAN)
    assert [each[2] for each in board.commands if each[0] == "mount"] == [
        "remount,rw",
        "remount,ro",
    ]
    assert not (board.root / "etc/hostname").exists()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (CLEAN.replace("Asia/Tokyo", "Tokio"), "line 2. Give a time zone"),
        (CLEAN.replace("front-desk", "-x; y"), "line 1. A name has"),
        (CLEAN.replace("a=b #c:d1", "c:d1"), "line 4. A Wi-Fi password has 8"),
        (CLEAN.replace("wifi_password = ", ""), "line 4. Start it with"),
        (CLEAN.replace("Café", ""), "with no wifi_name"),
        (CLEAN + "name = other", "line 5. Give name only once"),
        (CLEAN + "reset_password = perhaps", "line 5. Write yes or no"),
        (CLEAN.encode("utf-16"), "Save it again as UTF-8"),
        (CLEAN * 1000, "over the limit"),
    ],
    ids=range(9),
)
def test_a_mistake_is_told_on_the_face_and_changes_nothing(board, content, told):
    path = boot_with(board, content)
    assert told in board.notice
    assert "c:d1" not in board.notice
    assert path.read_bytes() != choices.BLANK_SETUP_FILE.encode()
    assert (board.saved(wifi.CLIENT), board.commands) == (None, [["hostname", "usher"]])


def test_the_file_can_reset_the_password_once(board):
    boot_with(board, "reset_password = Yes")
    first_boot.boot(board.machine)
    assert board.commands.count(["usher", "console", "reset"]) == 1


def token_of(html):
    return re.search('name="token" value="(.*?)"', html)[1]


def offer(board, *visits):
    """Each time the hotspot opens, a phone reads the notice and sends the next form."""
    visits, seen, sleep = list(visits), [], board.machine.clock.sleep

    @contextmanager
    def serve(form):
        def phone(seconds):
            board.machine.clock.sleep = sleep
            seen.append((board.notice, board.saved(wifi.HOTSPOT), form.html()))
            assert board.profile == wifi.HOTSPOT
            if visits:
                form.submit(visits.pop(0) | {"token": token_of(form.html())})

        board.machine.clock.sleep = phone
        yield

    first_boot.offer_hotspot(board.machine, serve)
    return seen


def test_a_phone_sets_it_up_through_a_protected_hotspot_and_may_try_again(board):
    board.routers = {"Lobby": "open sesame", "<b>": ""}
    wrong, right = (FILLED | {"wifi_password": each} for each in ("open says me", "open sesame"))
    (notice, hotspot, html), (again, _, retry) = offer(board, wrong, right)
    assert re.fullmatch(r"\d{12}", password := hotspot["wifi-security"]["psk"])
    assert (password in notice, again) == (True, notice)
    assert ("&lt;b&gt;" in html, "could not join Lobby" in retry) == (True, True)
    assert 'value="Foyer"' in retry and "says me" not in retry
    assert (board.profile, board.saved(wifi.HOTSPOT), board.notice) == (wifi.CLIENT, None, None)
    assert first_boot.read_identity(board.machine) == Choices("foyer", "Europe/London")
    assert board.commands[-1][:2] == ["systemctl", "try-restart"]
    assert not re.search(f"sesame|{password}", str(board.commands))


def test_with_no_wifi_the_hotspot_stays(board):
    offer(board, FILLED | {"wifi_name": ""})
    assert board.profile == wifi.HOTSPOT
    assert board.saved(wifi.HOTSPOT)["connection"]["autoconnect"] == "true"
    assert offer(board) == []


def test_an_unused_hotspot_closes_and_has_a_new_password_at_the_next_boot(board):
    [(first, *_)], [(second, *_)] = offer(board), offer(board)
    assert first != second
    assert (board.profile, board.saved(wifi.HOTSPOT), board.notice) == (None, None, None)


def test_losing_the_network_opens_no_hotspot_until_the_file_names_another(board):
    board.has_cable = True
    assert offer(board) == []
    board.has_cable = False
    assert offer(board) == []
    boot_with(board, CLEAN)
    assert len(offer(board)) == 1


def test_with_no_radio_there_is_no_hotspot(board):
    board.has_radio = False
    assert offer(board) == []


def test_the_page_takes_only_its_own_form():
    form = page.Form(Choices("usher"), [], ["Europe/London"])
    with (
        page.serve(form, "127.0.0.1", 0) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as phone,
    ):
        good = FILLED | {"token": token_of(phone.get("/").text)}
        assert phone.post("/", data=FILLED).status_code == 403
        assert phone.post("/", data=good, headers={"Host": "elsewhere.test"}).status_code == 403
        assert phone.post("/", data=good | {"name": "x" * 5000}).status_code == 413
        refused = phone.post("/", data=good | {"name": '"><script>'})
        assert (refused.status_code, "<script>" in refused.text) == (422, False)
        assert "A name has" in refused.text and 'value="Lobby"' in refused.text
        assert form.answer is None
        assert "https://foyer.local" in phone.post("/", data=good).text
    assert form.answer == Choices("foyer", "Europe/London", "Lobby")
