"""Virtual time: an event loop that jumps to its next timer, and a clock that follows it."""

import asyncio
import selectors
from datetime import datetime, timedelta

EPOCH = datetime(2030, 5, 14, 10, 0)


class ManualClock:
    def __init__(self):
        self.now, self._epoch = 0.0, EPOCH

    def monotonic(self):
        return self.now

    def local(self):
        return self._epoch + timedelta(seconds=self.now)

    def skip_days(self, days):
        """The calendar alone. A year on, `now` would be too coarse for the loop's timers."""
        self._epoch += timedelta(days=days)

    def sleep(self, seconds):
        self.now += seconds


class _JumpingSelector(selectors.DefaultSelector):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, and no timer is set"
        ready = super().select(0)
        if not ready:
            self._clock.sleep(timeout)
        return ready


def run(clock, coroutine):
    def new_loop():
        loop = asyncio.SelectorEventLoop(_JumpingSelector(clock))
        loop.time = clock.monotonic
        loop._clock_resolution = 1e-6  # months on, a nanosecond is lost in rounding
        return loop

    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(coroutine)


class InlineWorker:
    """Runs each job on the spot, after a virtual delay."""

    def __init__(self, takes_s=0.0):
        self.takes_s = takes_s

    async def run(self, job):
        await asyncio.sleep(self.takes_s)
        result = job()
        await asyncio.sleep(0)  # a real worker's result also arrives after what its job posted
        return result

    def start(self, job):
        job()

    def close(self):
        pass
