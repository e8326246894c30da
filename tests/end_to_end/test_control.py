"""Running appliances with the real models, steered by the command and reached over HTTP."""

import asyncio
import json
import socket
import subprocess
import urllib.request
from contextlib import ExitStack, asynccontextmanager, contextmanager

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from firmware_app.admin.client import SOCKET, ask_socket
from tests.end_to_end.conftest import Usher
from tests.end_to_end.test_devices import running

SETTINGS = """
[audio]
microphone = "absent"
speaker = "absent"
[camera]
source = "off"
[mcp]
on = true
"""


@contextmanager
def serving(usher):
    (usher.data / "settings.toml").write_text(SETTINGS)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    usher.url = f"http://127.0.0.1:{port}"
    command = [*usher.command, "run", "--no-display", "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running(command, env=usher.env, **pipes) as process:
        yield process


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    ushers = [Usher(tmp_path_factory.mktemp(name) / "data") for name in ("one", "other")]
    ushers[0].knows("# Harbour Baths\n\nThe sauna is on the first floor.\n")
    with ExitStack() as stack:
        for process in [stack.enter_context(serving(each)) for each in ushers]:
            assert process.stdout.readline() == "Usher is ready\n"
        yield ushers


@asynccontextmanager
async def client(usher, server):
    headers = {"Authorization": f"Bearer {usher('control', 'token').stdout.strip()}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(f"{usher.url}/api/mcp/{server}", http_client=http)) as mcp,
    ):
        yield mcp


def status_of(usher, path, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        return urllib.request.urlopen(
            urllib.request.Request(usher.url + path, b"{}", headers)
        ).status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_only_the_newest_token_gets_in(pair):
    usher = pair[0]
    old = usher("control", "token").stdout.strip()
    new = usher("control", "token", "--new").stdout.strip()
    for path in ("/api/mcp/domain", "/api/mcp/usher", "/api/other"):
        assert [status_of(usher, path, token) for token in (None, "é", old)] == [401] * 3
    assert status_of(usher, "/api/other", new) == 404
    assert (usher.data / "token").stat().st_mode & 0o077 == 0


def test_the_sdks_client_reaches_each_server_and_gets_typed_errors(pair):
    async def error_of(mcp, tool, arguments):
        with pytest.raises(MCPError) as raised:
            await mcp.call_tool(tool, arguments)
        return raised.value.error.data["error"]

    async def main():
        async with client(pair[0], "domain") as domain:
            asked = {"dialogue_id": "", "question": {"text": "Where is the sauna?"}}
            facts = (await domain.call_tool("look_up", asked)).structured_content
            assert facts["best_first"][0]["text"] == "The sauna is on the first floor."
            assert await error_of(domain, "unanswered", {"question": 7}) == "malformed"
            assert await error_of(domain, "explode", {}) == "malformed"
        async with client(pair[0], "alignment") as alignment:
            state = await alignment.call_tool("align", {"dialogue_id": "", "move": "greet"})
            assert "stance" in state.structured_content
        async with client(pair[0], "user_state") as user_state:
            assert "refine" in [tool.name for tool in (await user_state.list_tools()).tools]
        async with client(pair[0], "prompting") as prompting:
            asked = {"dialogue_id": "", "question": "Where is it?"}
            assert await error_of(prompting, "resolve", asked) == "insufficient_context"

    asyncio.run(main())
    assert "7" not in pair[0]("knowledge", "unanswered").stdout


def test_two_ushers_talk_to_each_other_and_the_operator_sees_why(pair):
    usher = pair[0]

    async def main():
        lines = ["Where is the sauna?"]
        async with client(pair[0], "usher") as one, client(pair[1], "usher") as other:
            for listener in (one, other, one):
                answer = await listener.call_tool("talk", {"words": lines[-1]})
                lines.append(answer.structured_content["text"])
            during = await asyncio.to_thread(usher, "trace", "--last", "2")
            await one.call_tool("talk", {"words": "Get me the manager."})
            await one.call_tool("leave", {})
        return lines, during.stdout

    lines, during = asyncio.run(main())
    assert lines[1] == "The sauna is on the first floor."
    assert all(lines)
    assert "Heard      Where is the sauna?" in during
    assert "MCP domain.look_up answered" in during
    assert "Where is" not in usher("trace", "--last", "9").stdout
    assert usher("trace", "--said", "first floor").stdout.splitlines()[0].endswith("[notes.md]")
    assert "Escalation 1 (person, waiting" in usher("control", "status").stdout
    assert "has gone" in usher("control", "answer", "1", "On", "my", "way.").stdout


def test_each_command_is_accepted_or_rejected(pair):
    usher = pair[1]
    assert usher("control", "pause").stdout == "accepted: Usher is paused.\n"
    again = usher("control", "pause", "--json")
    assert (again.returncode, json.loads(again.stdout)["error"]) == (1, "wrong_state")
    assert again.stderr.endswith("Usher is paused. You can resume or stop it.\n")
    assert "limit" in usher("control", "say", "x" * 100_000).stderr
    for line in (b"{", b"[" * 5000, b"\xff"):
        assert "not JSON" in json.loads(ask_socket(usher.data / SOCKET, line))["error"]
    assert usher("control", "resume").returncode == 0


def test_with_no_appliance_a_command_is_rejected_and_the_records_can_be_read(usher):
    assert "not running" in usher("control", "pause").stderr
    assert usher("control", "status").stdout.startswith("Usher is not running")
    assert "no turn 4" in usher("trace", "4").stderr
