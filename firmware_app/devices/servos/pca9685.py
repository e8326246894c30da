"""NXP's PCA9685, 16 PWM outputs on I2C. Register names are the data sheet's."""

import errno
import struct

import smbus2

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.servos import Board

MODE1, MODE2, LED0, PRE_SCALE = 0x00, 0x01, 0x06, 0xFE
RESTART, AUTO_INCREMENT, SLEEP = 0x80, 0x20, 0x10  # of MODE1
TOTEM_POLE = 0x04  # of MODE2; with nothing else set, outputs change when a write ends
FULL = 0x1000  # in an output's OFF count, no pulses at all
OSCILLATOR_MHZ = 25
STEPS = 4096  # in a cycle
WAKING_S = 0.001  # the oscillator needs 500 µs


def step_us(frequency_hz: float) -> float:
    return round(OSCILLATOR_MHZ * 1e6 / (STEPS * frequency_hz)) / OSCILLATOR_MHZ


class Pca9685:
    def __init__(self, board: Board, clock: Clock) -> None:
        self.step_us = step_us(board.frequency_hz)
        self._prescale = round(self.step_us * OSCILLATOR_MHZ) - 1
        self._address = board.address
        self._bus = smbus2.SMBus()
        try:
            self._bus.open(board.bus)
            if not self._is_set_up():  # else leave it running, or a heavy head would sag
                self._set_up(clock)
        except BaseException:
            self._bus.close()
            raise

    def last_pulse_us(self, output: int) -> float | None:
        block = self._bus.read_i2c_block_data(self._address, LED0 + 4 * output, 4)
        on, off = struct.unpack("<HH", bytes(block))
        return (off - on) % STEPS * self.step_us or None

    def send(self, output: int, pulse_us: float, powered: bool) -> None:
        # The count stays in the register beside FULL, for the next run to start from.
        off = round(pulse_us / self.step_us) | (0 if powered else FULL)
        block = list(struct.pack("<HH", 0, off))
        self._bus.write_i2c_block_data(self._address, LED0 + 4 * output, block)

    def check(self) -> None:
        """After a dip in its supply the chip still takes every write, but it is asleep."""
        if self._bus.read_byte_data(self._address, MODE1) & SLEEP:
            raise OSError(errno.EIO, "It has been reset, perhaps by a dip in its power")

    def close(self) -> None:
        self._bus.close()

    def _is_set_up(self) -> bool:
        mode1, mode2, prescale = (
            self._bus.read_byte_data(self._address, each) for each in (MODE1, MODE2, PRE_SCALE)
        )
        return (mode1 & ~RESTART, mode2, prescale) == (AUTO_INCREMENT, TOTEM_POLE, self._prescale)

    def _set_up(self, clock: Clock) -> None:
        def write(register: int, value: int) -> None:
            self._bus.write_byte_data(self._address, register, value)

        write(MODE1, AUTO_INCREMENT | SLEEP)  # PRE_SCALE can be written only in sleep
        write(PRE_SCALE, self._prescale)
        write(MODE2, TOTEM_POLE)
        for output in range(16):  # counts left from another frequency would be other pulses now
            self.send(output, 0, powered=False)
        write(MODE1, AUTO_INCREMENT)
        clock.sleep(WAKING_S)
