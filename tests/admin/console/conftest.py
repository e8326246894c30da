import time
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from firmware_app.admin.console import credentials
from firmware_app.admin.console.server import open_console
from firmware_app.admin.knowledge import open_library
from firmware_app.runtime.troubles import TroubleList
from tests.admin.console.served import served
from tests.virtual import ManualClock

VENUE = Path(__file__).parents[2] / "modules/reasoning/answers/venue"
PASSWORD = "a long enough one"


def until(condition):
    gives_up_at = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < gives_up_at
        time.sleep(0.02)
    return result


class Client(httpx.Client):
    def __init__(self, address, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=address, headers=headers, timeout=120, trust_env=False, verify=False
        )

    def ok(self, method, path, json=None, **more):
        response = self.request(method, path, json=json, **more)
        assert response.is_success, response.text
        return response.json()

    def enter(self, path, **body):
        self.headers["X-CSRF-Token"] = self.ok("POST", path, body)["csrf"]
        return self

    def change(self, **changes):
        """Two underscores stand for a dot."""
        changes = {name.replace("__", "."): value for name, value in changes.items()}
        version = self.ok("GET", "/api/settings")["version"]
        return self.patch("/api/settings", json={"version": version, "changes": changes})

    def finish(self, response):
        assert response.status_code == 202, response.text
        path = f"/api/jobs/{response.json()['id']}"
        return until(lambda: (job := self.ok("GET", path))["state"] != "working" and job)

    def socket(self, path, origin="own"):
        own = str(self.base_url).rstrip("/")
        headers = {"Cookie": "; ".join(f"{k}={v}" for k, v in self.cookies.items())}
        headers["Authorization"] = self.headers.get("Authorization", "")
        return connect(
            own.replace("http", "ws") + path,
            origin=own if origin == "own" else origin,
            additional_headers=headers,
            proxy=None,
            max_queue=None,
            open_timeout=60,
        )


@pytest.fixture(scope="package")
def usher(tmp_path_factory, text_models):
    data = tmp_path_factory.mktemp("console")
    with open_library(data, embedder=text_models.retriever) as library:
        library.add([VENUE / "guide.md", VENUE / "places.csv"])
    with served(data) as running:
        yield running


@pytest.fixture
def api(usher):
    with Client(usher.address, usher.token) as client:
        yield client


@pytest.fixture
def cheap_hash(monkeypatch):
    monkeypatch.setattr(credentials, "COST", 16)


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def door(tmp_path, clock, cheap_hash):
    """A console with no appliance behind it yet."""
    with open_console(tmp_path, clock, TroubleList(), 0, False) as console:
        yield console
