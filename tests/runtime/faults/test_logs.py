"""No line of the log may hold a visitor's words."""

import subprocess
import sys

SCRIPT = """
import asyncio, errno, gc, logging, sqlite3, sys, threading, warnings
from firmware_app.runtime.logs import log_privately

log_privately()
log, words = logging.getLogger("firmware_app.any"), sys.argv[1]

def fail(*_):
    try:
        {}[words]
    except KeyError:
        error = ValueError(words)
        error.add_note(words)
        raise ExceptionGroup(words, [error, OSError(errno.ENOSPC, words, words)])

async def fail_unseen():
    fail()

async def forget_a_task():
    asyncio.create_task(fail_unseen())
    await asyncio.sleep(0)

class Doomed:
    __del__ = fail

for job in (fail, lambda: sqlite3.connect(":memory:").execute(f"select * from {words}")):
    try:
        job()
    except Exception:
        log.exception("A module failed")
logging.getLogger("library").error("Cannot read %s", words)
warnings.warn(words)
(thread := threading.Thread(target=fail)).start()
thread.join()
asyncio.run(forget_a_task())
Doomed()
gc.collect()
fail()
"""


def test_an_exception_or_a_library_cannot_quote_a_visitor():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, "Rumpelstiltskin"], capture_output=True, text=True
    )
    assert (done.returncode, "Rumpel" in done.stderr) == (1, False)
    for told in (
        *("A module failed", "A thread failed", "A callback failed", "Usher failed"),
        *("library logged ERROR", "asyncio logged ERROR", "UserWarning at"),
        *("in fail\n", "KeyError\n", "ValueError\n", "No space left on device", "SQLITE_ERROR"),
    ):
        assert told in done.stderr
