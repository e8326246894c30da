import os
import re
import socket
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from cryptography import x509
from starlette.routing import Mount
from websockets.exceptions import InvalidStatus

from firmware_app.admin.console import certificate, credentials, limits, server
from firmware_app.admin.console.credentials import Password, is_the_password, read_token
from firmware_app.admin.console.mcp_routes import McpRoutes
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.server import application, open_console
from firmware_app.cli import console as command
from firmware_app.contracts.errors import UsherError
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from tests.admin.console.conftest import PASSWORD, Client

OPEN = {"/", "/static", "/healthz", "/session", "/setup", "/setup/code", "/login"}
ELSEWHERE = "https://elsewhere.invalid"


def routes():
    for route in application(None, McpRoutes(), None).routes:
        methods = ["MOUNT"] if isinstance(route, Mount) else getattr(route, "methods", ["WS"])
        yield from ((method, route.path) for method in methods)


def logged_in(console):
    return Client(console.address).enter("/setup", code=console.code, password=PASSWORD)


def status_of(client, method, path, **more):
    if method != "WS":
        return client.request(method.replace("MOUNT", "POST"), path, **more).status_code
    try:
        with client.socket(path, **more):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_every_route_refuses_a_stranger(door):
    gone = logged_in(door)
    cookies = dict(gone.cookies)
    gone.ok("POST", "/api/logout")
    gone.cookies = cookies
    private = [(method, path) for method, path in routes() if path not in OPEN]
    assert len(private) > 50
    for stranger in (Client(door.address), Client(door.address, "wrong"), gone):
        for method, path in [*private, ("GET", "/api"), ("GET", "/api/none"), ("PUT", "/api/")]:
            assert status_of(stranger, method, path) == 401, (method, path)


def test_no_change_is_taken_from_another_site_or_without_the_csrf_token(door):
    client = logged_in(door)
    for method, path in routes():
        if method == "WS":
            statuses = [status_of(client, method, path, origin=o) for o in (ELSEWHERE, None, "own")]
            assert statuses == [403, 403, 101]
        elif method != "GET":
            assert status_of(client, method, path, headers={"Origin": ELSEWHERE}) == 403
            if path not in OPEN:
                assert status_of(client, method, path, headers={"X-CSRF-Token": ""}) == 403
    client.ok("PUT", "/api/guide", {"done": ["try"]}, headers={"Origin": door.address})
    assert client.ok("GET", "/api/guide")["done"] == ["try"]


def test_the_docs_name_every_route_and_no_other():
    page = (Path(__file__).parents[3] / "docs/reference.md").read_text("utf-8")
    named = set(re.findall(r"`(GET|PUT|POST|PATCH|DELETE|WS) (/\S*)`", page))
    assert named == {each for each in routes() if each[0] != "MOUNT"}
    assert all(f"`{path}" in page for method, path in routes() if method == "MOUNT")


def test_only_the_kiosks_own_names_are_answered(door):
    client = Client(door.address)
    own = f"{socket.gethostname().partition('.')[0].upper()}.local:443"
    hosts = {own: 200, "localhost": 200, "[::1]:80": 200, "192.0.2.7": 200}
    hosts |= {"localhost.elsewhere.invalid": 400, "127.0.0.1.invalid:80": 400, "[::1%;x]": 400}
    assert {h: status_of(client, "GET", "/session", headers={"Host": h}) for h in hosts} == hosts


def test_every_answer_forbids_inline_code_and_framing(door):
    for path in ("/", "/api/persona", "/none"):
        headers = Client(door.address).get(path).headers
        policy = headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and headers["Cache-Control"] == "no-store"


def test_the_code_works_once_and_there_is_no_password_before_it(door, tmp_path):
    client, code = Client(door.address), door.code
    assert client.ok("GET", "/session") == {"state": "setup", "csrf": None, "ready": False}
    assert client.post("/login", json={"password": code}).status_code == 409
    short = client.post("/setup", json={"code": code, "password": "short"}).json()
    assert short["fields"] == {"password": "Please use at least 10 characters."}
    assert "code" in client.post("/setup/code", json={"code": "é"}).json()["fields"]
    response = client.post("/setup", json={"code": code.replace("-", " "), "password": PASSWORD})
    assert {"HttpOnly", "SameSite=strict"} <= set(response.headers["Set-Cookie"].split("; "))
    assert door.code is None and client.ok("GET", "/session")["state"] == "in"
    assert client.post("/setup", json={"code": code, "password": "another one!"}).status_code == 409
    assert client.get("/api/health").status_code == 503  # let in, but nothing has woken
    assert (tmp_path / "console/password").stat().st_mode & 0o077 == 0


def test_the_password_is_kept_as_a_salted_hash(tmp_path):
    password = Password(tmp_path)
    first = password.record
    assert password.replace(first, "caf\u00e9 au lait")
    assert password.record.startswith("scrypt 32768 8 3 ") and "lait" not in password.record
    assert is_the_password(password.record, "cafe\u0301 au lait")


def test_of_two_people_with_the_code_only_the_first_sets_the_password(tmp_path, cheap_hash):
    password = Password(tmp_path)
    record = password.record
    assert [password.replace(record, each) for each in ("first", "second")] == [True, False]
    assert is_the_password(password.record, "first")


@pytest.mark.parametrize("path, field", [("/setup/code", "code"), ("/login", "password")])
def test_wrong_tries_are_limited_and_then_even_the_right_one_waits(door, clock, path, field):
    right = door.code if field == "code" else logged_in(door) and PASSWORD
    client = Client(door.address)
    for number in range(credentials.TRIES_EACH):
        claimed = {"X-Forwarded-For": f"192.0.2.{number}"}
        assert status_of(client, "POST", path, json={field: "wrong"}, headers=claimed) == 422
    refusal = client.post(path, json={field: right})
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "300")
    clock.sleep(300)
    client.ok("POST", path, {field: right})


def test_many_addresses_share_a_limit(clock):
    tries = credentials.Logins(clock, lambda: "record", lambda: 1)
    for number in range(credentials.TRIES_IN_ALL):
        tries.count_try(str(number))
    with pytest.raises(Refused, match="5 minutes"):
        tries.count_try("another")


def test_a_login_expires_by_elapsed_time_whatever_the_calendar_says(door, clock):
    client = logged_in(door)
    clock.skip_days(400)
    clock.sleep(12 * 3600 - 1)
    client.ok("GET", "/api/guide")
    clock.sleep(1)
    assert client.get("/api/guide").status_code == 401


def test_a_new_password_ends_the_other_logins(door):
    client = logged_in(door)
    other = Client(door.address).enter("/login", password=PASSWORD)
    wrong = client.post("/api/password", json={"current": "no", "password": "the second one"})
    assert "current" in wrong.json()["fields"]
    client.enter("/api/password", current=PASSWORD, password="the second one")
    assert [each.get("/api/guide").status_code for each in (client, other)] == [200, 401]
    assert other.post("/login", json={"password": PASSWORD}).status_code == 422
    other.enter("/login", password="the second one")


def test_a_reset_on_the_device_reaches_a_running_console(door, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("USHER_DATA", str(tmp_path))
    command.main(SimpleNamespace(action="code"))
    assert capsys.readouterr().out == f"{door.code}\n"
    client = logged_in(door)
    with pytest.raises(UsherError, match="usher console reset"):
        command.main(SimpleNamespace(action="code"))
    command.main(SimpleNamespace(action="reset"))
    assert client.get("/api/guide").status_code == 401
    client.enter("/setup", code=capsys.readouterr().out, password=PASSWORD)


def test_bodies_are_bounded_whether_or_not_they_say_their_length(door, tmp_path):
    client = Client(door.address, read_token(tmp_path))
    assert client.post("/login", content=b" " * 5000).status_code == 413
    pieces = (b" " * 1000 for _ in range(limits.JSON_BYTES // 1000 + 1))
    assert client.put("/api/guide", content=pieces).status_code == 413
    for body in (b"[" * 100_000, b'{"done": "\\ud800"}', b"\xff", b"[]"):
        assert client.put("/api/guide", content=body).status_code == 422


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(monkeypatch):
    with server.listen(0, lan=False) as first:
        host, port = first.getsockname()
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listen(None, lan=False) as second:
            assert host == "127.0.0.1" and second.getsockname()[1] != port
        with pytest.raises(UsherError, match=f"Port {port} cannot be used"):
            server.listen(port, lan=False)


def test_a_port_that_systemd_holds_is_taken_over(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as held:
        monkeypatch.setenv("LISTEN_PID", str(os.getpid()))
        monkeypatch.setattr(server, "FROM_SYSTEMD", os.dup(held.fileno()))
        with server.listen(0, lan=False) as listener:
            assert listener.getsockname() == held.getsockname()


def test_the_lan_gets_https_and_a_renewal_needs_no_restart(tmp_path, cheap_hash, monkeypatch):
    bound = server._bound
    monkeypatch.setattr(server, "_bound", lambda port, lan: bound(port, False))
    monkeypatch.setattr(certificate, "EARLIEST", datetime(2020, 1, 1, tzinfo=UTC))

    def shake_hands(name):
        with socket.create_connection(("127.0.0.1", console.port)) as plain:
            trusting.wrap_socket(plain, server_hostname=name).close()

    with open_console(tmp_path, SystemClock(), TroubleList(), 0, True) as console:
        client = Client(f"https://127.0.0.1:{console.port}")
        response = client.post("/setup", json={"code": console.code, "password": PASSWORD})
        assert "Secure" in response.headers["Set-Cookie"]
        authority = client.get("/api/certificate").text
        assert "PRIVATE" not in authority
        trusting = ssl.create_default_context(cadata=authority)
        trusting.verify_flags |= ssl.VERIFY_X509_STRICT
        shake_hands(re.fullmatch(r"https://([\w-]+\.local):\d+", console.address)[1])
        with pytest.raises(ssl.SSLCertVerificationError):
            shake_hands("10.99.0.7")
        monkeypatch.setattr(certificate, "own_addresses", lambda: ["10.99.0.7"])
        console.renew_certificate()
        shake_hands("10.99.0.7")


def test_the_certificate_outlasts_a_wrong_clock_and_is_renewed_in_time(tmp_path):
    path, now = tmp_path / "certificate.pem", datetime(2030, 1, 1, tzinfo=UTC)

    def renewed(at, name="kiosk.local"):
        return certificate.renew_if_due(path, [name], ["192.0.2.7"], at)

    def span():
        held = x509.load_pem_x509_certificate(path.read_bytes())
        return held.not_valid_before_utc, held.not_valid_after_utc

    assert (
        renewed(datetime(1970, 1, 1, tzinfo=UTC)) and span()[0] < certificate.EARLIEST < span()[1]
    )
    assert renewed(now) and span()[1] - span()[0] < timedelta(days=825)
    assert not renewed(datetime(1970, 1, 1, tzinfo=UTC)) and not renewed(now + timedelta(days=700))
    assert renewed(span()[1] - timedelta(days=30))
    assert renewed(now) and not renewed(now)  # the clock had been years ahead
    assert renewed(now, "renamed.local")
    path.write_bytes(path.read_bytes()[:-100])
    assert renewed(now, "renamed.local")


def test_a_browser_that_trusts_the_authority_still_does_after_a_new_name_or_address(tmp_path):
    path, now = tmp_path / "certificate.pem", datetime(2030, 1, 1, tzinfo=UTC)
    certificate.renew_if_due(path, ["usher.local", "usher", "localhost"], ["10.0.0.2"], now)
    trusted = certificate.authority_to_trust(tmp_path)
    moved = ["foyer.local", "foyer", "localhost"], ["100.64.0.9", "192.0.2.7"], now
    assert certificate.renew_if_due(path, *moved) and not certificate.renew_if_due(path, *moved)
    assert certificate.authority_to_trust(tmp_path) == trusted
    held = x509.load_pem_x509_certificate(path.read_bytes())
    names = held.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(each.value) for each in names] == ["foyer.local", "localhost", "100.64.0.9"]


def test_a_name_of_the_venues_own_that_is_added_later_gets_into_the_certificate(tmp_path):
    path, now = tmp_path / "certificate.pem", datetime(2030, 1, 1, tzinfo=UTC)
    certificate.renew_if_due(path, ["usher.local"], [], now)
    assert certificate.renew_if_due(path, ["usher.local", "kiosk.venue.example"], [], now)
    held = x509.load_pem_x509_certificate(path.read_bytes())
    names = held.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [each.value for each in names] == ["usher.local", "kiosk.venue.example"]
