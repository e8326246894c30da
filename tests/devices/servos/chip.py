"""A PCA9685 as its data sheet describes it, behind the calls that smbus2 offers."""

import errno
from collections import defaultdict

from firmware_app.contracts.face import FPS
from firmware_app.devices.servos.driver import RATE_HZ, Driver
from firmware_app.devices.servos.pca9685 import Pca9685
from firmware_app.devices.servos.rig_file import read_rig
from firmware_app.runtime.troubles import TroubleList
from tests.virtual import ManualClock


class Chip:
    def __init__(self, clock):
        self._clock = clock
        self.errors = []  # raised by the next transfers, in turn
        self.unplugged = False
        self.history = defaultdict(list)  # for each output, times and pulses; None is no pulses
        self.switch_on()

    def switch_on(self):
        self.registers = bytearray(256)
        self.registers[0], self.registers[1], self.registers[0xFE] = 0x11, 0x04, 0x1E
        self.registers[9:70:4] = [0x10] * 16
        self._woke_at = -1

    @property
    def asleep(self):
        return bool(self.registers[0] & 0x10)

    @property
    def frequency_hz(self):
        return 25e6 / 4096 / (self.registers[0xFE] + 1)

    def pulse_us(self, output):
        on_low, on_high, off_low, off_high = self.registers[6 + 4 * output : 10 + 4 * output]
        if self.asleep or off_high & 0x10:
            return None
        assert not on_high & 0x10 and self.registers[1] == 0x04
        counts = (off_low + 256 * off_high - on_low - 256 * on_high) % 4096
        return counts / 4096 / self.frequency_hz * 1e6

    def span(self, register, length):
        if self.unplugged:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        if self.errors:
            raise self.errors.pop(0)
        stride = 1 if self.registers[0] & 0x20 else 0
        return [register + stride * n for n in range(length)]

    def write(self, register, values):
        was_asleep, now = self.asleep, self._clock.monotonic()
        for at, value in zip(self.span(register, len(values)), values, strict=True):
            if at != 0xFE or self.asleep:
                self.registers[at] = value
        if was_asleep and not self.asleep:
            self._woke_at = now
        if 6 <= register < 70 and not self.asleep:
            assert now - self._woke_at >= 500e-6
            output = (register - 6) // 4
            self.history[output].append((now, self.pulse_us(output)))


class Bus:
    """Stands in for `smbus2.SMBus`. `chips` is keyed by bus and address."""

    def __init__(self, chips, opened):
        self._chips, self._opened = chips, opened

    def open(self, bus):
        if bus not in {number for number, _ in self._chips}:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        self._bus = bus
        self._opened.add(self)

    def close(self):
        self._opened.discard(self)

    def _chip(self, address):
        assert self in self._opened
        if (self._bus, address) not in self._chips:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        return self._chips[self._bus, address]

    def read_byte_data(self, i2c_addr, register):
        return self.read_i2c_block_data(i2c_addr, register, 1)[0]

    def read_i2c_block_data(self, i2c_addr, register, length):
        chip = self._chip(i2c_addr)
        return [chip.registers[at] for at in chip.span(register, length)]

    def write_byte_data(self, i2c_addr, register, value):
        self._chip(i2c_addr).write(register, [value])

    def write_i2c_block_data(self, i2c_addr, register, data):
        self._chip(i2c_addr).write(register, data)


class Bench:
    """The real reader, driver and PCA9685 code on virtual time, with chips at 0x40 and 0x41."""

    def __init__(self, folder):
        self.folder, self.clock, self.troubles = folder, ManualClock(), TroubleList()
        self.chip, self.second = Chip(self.clock), Chip(self.clock)
        self.chips, self.opened = {(1, 0x40): self.chip, (1, 0x41): self.second}, set()
        self._frame_at = 0.0

    def bus(self):
        return Bus(self.chips, self.opened)

    def start(self, text):
        (path := self.folder / "rig.toml").write_text(text, "utf-8")
        self.rig = read_rig(path)
        self.driver = Driver(
            self.rig, lambda board: Pca9685(board, self.clock), self.clock, self.troubles
        )
        self.run(0.1)
        return self.driver

    def run(self, seconds, pose=None, frame=None):
        """Hand over `pose`, or call `frame(now)`, at the face's own rate."""
        for _ in range(round(seconds * RATE_HZ)):
            self.clock.sleep(1 / RATE_HZ)
            if self.clock.now >= self._frame_at:
                self._frame_at = (int(self.clock.now * FPS) + 1) / FPS
                if frame:
                    frame(self.clock.now)
                elif pose:
                    self.driver.follow(pose)
            self.driver.step(self.clock.now)

    @property
    def trouble(self):
        return self.troubles.current.get("servos")
