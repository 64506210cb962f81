"""Decoding 48-byte records: the C kernel, numpy, gpiozero, and copying them."""

import numpy as np
from gpiozero import RotaryEncoder
from gpiozero.pins.mock import MockFactory

from benchmarks.load import TABLE, busy_table
from benchmarks.report import median_seconds, row
from rinkside_core.units import NEVER
from rinkside_edge._kernel import Kernel
from tests.support.chip import Request

EDGES = 4_000_000
BEAMS, AXES = len(TABLE.beams), 24


def with_kernel(batches):
    kernel = Kernel(100_000)
    for offset in range(BEAMS):
        kernel.add_beam(offset, 0, 0)
    for axis in range(AXES):
        kernel.add_axis(BEAMS + 2 * axis, BEAMS + 2 * axis + 1)
    for batch in batches:
        kernel.feed(batch, NEVER if batch is batches[-1] else 0)
    return [kernel.count(axis) for axis in range(AXES)]


def with_numpy(batches):
    """Every line's level is one bit of a running XOR, so nothing needs sorting.

    It does less than the kernel: no filter, and no check for lost or repeated edges.
    """
    one, levels, totals = np.uint64(1), np.uint64(0), np.zeros(128, np.int64)
    for batch in batches:
        offset = batch["offset"].astype(np.uint64)
        state = one << offset
        state[0] ^= levels
        np.bitwise_xor.accumulate(state, out=state)
        levels = state[-1]
        state ^= state >> one
        state >>= offset & np.uint64(62)
        state &= one
        state += offset << one
        totals += np.bincount(state.view(np.int64), minlength=128)
    counts = totals[2 * BEAMS : 2 * BEAMS + 4 * AXES].reshape(AXES, 4) @ [-1, 1, 1, -1]
    return counts.tolist()


def gpiozero_edges_per_s(edges=200_000):
    """Its decoding alone, on mock pins: no file and no thread."""
    factory = MockFactory()
    encoder = RotaryEncoder(5, 6, max_steps=0, pin_factory=factory)
    a, b = factory.pin(5), factory.pin(6)
    cycle = [a.drive_low, b.drive_low, a.drive_high, b.drive_high] * (edges // 4)
    seconds = median_seconds(lambda: [edge() for edge in cycle], 3)
    assert abs(encoder.steps) == 3 * edges // 4
    return edges / seconds


def run(_):
    records, counts = busy_table(EDGES)
    with Request(range(BEAMS + 2 * AXES), []) as request:
        records = request.numbered(records)
    truth = [count for rod in counts.values() for count in rod.values()]
    moves = records[records["t_ns"] > 0].astype(records.dtype)

    def rate(decode, given, size, runs):
        batches = [given[start : start + size] for start in range(0, len(given), size)]
        assert decode(batches) == truth
        return len(given) / median_seconds(lambda: decode(batches), runs)

    source = records.view(np.uint8)
    copy = source.copy()
    memcpy = len(records) / median_seconds(lambda: np.copyto(copy, source), 15)
    kernel = rate(with_kernel, records, len(records), 15)
    numpy = max(rate(with_numpy, moves, size, 7) for size in (4096, 8192, 16384, 65536))
    gpiozero = gpiozero_edges_per_s()
    row("C kernel", f"{kernel / 1e6:.0f} M edges/s")
    for name, peer, target in (
        ("gpiozero's RotaryEncoder", gpiozero, 1000),
        ("numpy, at its best chunk size", numpy, 3),
        ("memcpy", memcpy, 0.5),
    ):
        figure = f"{peer / 1e6:.3g} M edges/s; {kernel / peer:.2f}×"
        row(name, figure, f"≥ {target}×", kernel / peer >= target)
    live = [rate(*each, 300, 3) / 1e6 for each in ((with_kernel, records), (with_numpy, moves))]
    row("in live batches of 300: kernel, numpy", "{:.0f} and {:.0f} M edges/s".format(*live))
