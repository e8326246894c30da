"""A model hub on the loopback interface, with a manifest that pins what it serves."""

import dataclasses
import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Models
from firmware_app.engines.preparation.locate import ModelPaths, locate
from firmware_app.engines.preparation.prepare import prepare

REVISION = "a" * 40
CHILD = """
import sys
from pathlib import Path
from types import SimpleNamespace
from firmware_app import bundled
from firmware_app.engines.preparation.prepare import prepare
bundled.MODELS = Path(sys.argv[1])
own = SimpleNamespace(talk="", hear="", voice="")
{before}
prepare(Path(sys.argv[2]), "test", own, quick=True)
{after}
"""


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # by "repository/path"
        self.revisions = {REVISION}
        self.requests = []  # ("repository/path", first byte)
        self.stall = None  # this file stops one byte short until `released` is set
        self.busy = 0  # this many requests are told to come back later
        self.most_bytes = None  # a connection breaks after this many
        self.has_ranges = True
        self.stalled = threading.Event()
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        _, _, repository, _, revision, path = self.path.split("/", 5)
        name = f"{repository}/{path}"
        first = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.requests.append((name, first))
        if name not in hub.files or revision not in hub.revisions:
            self.send_error(404)
            return
        if hub.busy:
            hub.busy -= 1
            self.send_error(429)
            return
        content, first = hub.files[name], first if hub.has_ranges else 0
        self.send_response(206 if first else 200)
        self.send_header("Content-Length", str(len(content) - first))
        if first:
            self.send_header("Content-Range", f"bytes {first}-{len(content) - 1}/{len(content)}")
        self.end_headers()
        if hub.most_bytes and len(content) - first > hub.most_bytes:
            self.wfile.write(content[first : first + hub.most_bytes])
            return
        self.wfile.write(content[first:-1])
        if name == hub.stall:
            hub.stalled.set()
            hub.released.wait()
        self.wfile.write(content[-1:])

    def log_message(self, *_):
        pass


class Rig:
    """The profile "test", whose models are named after their roles. Other roles share vad's."""

    def __init__(self, root):
        self.root = root
        self.folder = root / "models"
        self.hub = Hub()
        self._entries = {}

    def publish(self, role, files, convert=None, wheel=None):
        lines = [f"[models.{role}]", f'licence = "Licence of {role}"']
        if wheel:
            lines += [f'wheel = "{wheel}"', 'revision = "1.0"']
        else:
            lines += [f'hub = "test/{role}"', f'revision = "{REVISION}"']
        if convert:
            how = f'format = "{convert}", quantisation = "Q8_0", size_bytes = 1_000_000'
            lines.append(f"convert = {{ {how} }}")
        for path, content in files.items():
            self.hub.files[f"{role}/{path}"] = content
            lines += [f"[[models.{role}.files]]", f'path = "{path}"']
            lines += [f"size_bytes = {len(content)}"]
            lines += [f'sha256 = "{hashlib.sha256(content).hexdigest()}"']
        self._entries[role] = "\n".join(lines)
        roles = [f'{name} = "{name}"' for name in self._entries]
        others = {field.name for field in dataclasses.fields(ModelPaths)} - {"gpu", *self._entries}
        roles += [f'{name} = "vad"' for name in others]
        profile = ["[profiles.test]", "gpu = true", "roles = {}"]
        english = ["[languages.en]", "voices = []", "roles = {}", "profiles.test = {}"]
        manifest = ["[roles]", *roles, *profile, *english, *self._entries.values()]
        (self.root / "manifest.toml").write_text("\n".join(manifest))

    def prepare(self, quick=False, **own):
        prepare(self.folder, "test", own_models(**own), quick=quick)

    def locate(self, **own):
        return locate(self.folder, "test", own_models(**own))

    def start(self, before="", after=""):
        """Prepare in another process."""
        script = CHILD.format(before=before, after=after)
        command = [sys.executable, "-c", script, self.root, self.folder]
        environment = os.environ | {"HF_ENDPOINT": self.hub.url}
        return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)

    def contents(self):
        return {path.name for path in self.folder.iterdir()} - {".lock"}


def own_models(**paths):
    chosen = {role: str(path) for role, path in paths.items()}
    return Models(**({"talk": "", "hear": "", "voice": "", "threads": 0} | chosen))


def refusal(action, *arguments, **options):
    with pytest.raises(UsherError) as caught:
        action(*arguments, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def flip_a_byte(path, keep_time):
    before = path.stat()
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (0 if keep_time else 10**9)))
