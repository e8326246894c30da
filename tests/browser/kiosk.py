"""The kiosk behind the pages: its API as another operator would use it, and people to list."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta

import httpx

from firmware_app.admin.console.changes import flattened
from firmware_app.app.data_folder import open_storage
from firmware_app.contracts.control import Module
from firmware_app.contracts.storage import Visitor
from firmware_app.modules.control import rights
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from tests.admin.console.served import served

PASSWORD = "three quiet herons"
CONSENT = "I would keep your name and what you tell me about yourself. Do you agree?"


class Kiosk:
    def __init__(self, served, storage):
        self.served = served
        self._storage = storage
        self.address = served.address.rstrip("/")
        self._cookies = []
        self._client = httpx.Client(
            base_url=self.address,
            headers={"Authorization": f"Bearer {served.token}"},
            timeout=120,
            trust_env=False,
        )
        self._defaults = flattened(self("GET", "/api/settings")["settings"])

    def put_back(self):
        """Undo whatever a test has left, so that one failure does not become many."""
        self("POST", "/api/talk/end")
        self.served.appliance.end_visit().result(120)
        if self("GET", "/api/link")["on"]:
            self("PATCH", "/api/link", on=False)
        self.command("autonomy", level="autonomous")
        for each in (
            self("GET", "/api/documents")["documents"] + self("GET", "/api/answers")["answers"]
        ):
            self("DELETE", "/api/document", name=each["name"], version=each["version"])
        for each in self("GET", "/api/notices")["notices"]:
            self("DELETE", "/api/notices", number=each["number"])
        now = flattened(self("GET", "/api/settings")["settings"])
        if changed := [name for name, value in now.items() if value != self._defaults[name]]:
            self.change(dict.fromkeys(changed))

    def __call__(self, method, path, **body):
        where = "params" if method in ("GET", "DELETE") else "json"
        return self._client.request(method, path, **{where: body}).raise_for_status().json()

    def setting(self, name):
        value = self("GET", "/api/settings")["settings"]
        for key in name.split("."):
            value = value[key]
        return value

    def change(self, changes):
        version = self("GET", "/api/settings")["version"]
        self("PATCH", "/api/settings", version=version, changes=changes)

    def command(self, command, **values):
        self("POST", "/api/commands", command=command, **values)

    def answers(self, question):
        """As the first words of a visit."""
        self("POST", "/api/talk/end")
        return self("POST", "/api/talk", text=question)["text"]

    def log_in(self, context):
        """One login serves until a test ends it, because checking a password is slow on purpose."""
        context.add_cookies(self._cookies)
        state = context.request.get(f"{self.address}/session").json()["state"]
        if state == "setup":
            given = {"code": self.served.code, "password": PASSWORD}
            assert context.request.post(f"{self.address}/setup", data=given).ok
        elif state == "out":
            assert context.request.post(f"{self.address}/login", data={"password": PASSWORD}).ok
        self._cookies = context.cookies()

    def remember(self, names):
        """The first was seen last."""
        for number, name in enumerate(names):
            seen = datetime.now() - timedelta(hours=7 * number)
            agreed = seen - timedelta(days=number)
            person = Visitor(f"visitor-{number}", name, CONSENT, agreed, seen, "{}")
            self._store(self._storage.seen_by(Module.USER_STATE).keep_visitor(person))

    def was_asked(self, questions):
        """These become all that it could not answer."""
        groups = self("GET", "/api/unanswered", limit=500)["groups"]
        if before := [each["question"] for group in groups for each in group["questions"]]:
            self("POST", "/api/unanswered/dismiss", questions=before)
        for question in questions:
            self._store(self._storage.seen_by(Module.CONTROL).log_unanswered(question))

    def _store(self, change):
        with ThreadPoolExecutor(1) as pool:  # Playwright's event loop has this thread
            pool.submit(asyncio.run, change).result()


@contextmanager
def running_kiosk(data):
    with served(data) as running, open_storage(data, SystemClock(), TroubleList()) as storage:
        storage.open_session(rights.FOR_THE_OPERATOR)
        yield Kiosk(running, storage)
