"""The window under Xvfb."""

import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from timing import BIN, call, make_operands, median_ms, peak_bytes, report, x_server


def first_picture_ms(*command: object) -> float:
    """From launch until some row of the screen holds 100 pixels that nearly all differ from the next but one, as in noise."""
    screen = np.memmap("Xvfb_screen0", np.uint32, "r")[-1366 * 768 :].reshape(768, 1366)[::16, :1300]

    def shows_noise() -> bool:
        return bool(((screen != np.roll(screen, 2, 1)).reshape(-1, 100).sum(1) > 94).any())

    while shows_noise():
        time.sleep(0.05)
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as program:
        while not shows_noise() and program.poll() is None:
            time.sleep(0.01)
        elapsed = 1e3 * (time.perf_counter() - start)
        assert program.poll() is None, f"{command[0]} ended without a picture"
        program.kill()
    return elapsed


def window(side: int) -> None:
    x, _ = make_operands(side)
    (x + 1j * x[::-1]).astype(np.complex64).tofile("a.cfl")
    Path("a.hdr").write_text(f"# Dimensions\n{side} {side}\n")
    with x_server():
        report(
            side,
            "first picture",
            statistics.median(first_picture_ms(BIN / "fftscope", "a.cfl") for _ in range(5)),
            BART=statistics.median(first_picture_ms("bart", "view", "a") for _ in range(5)),
        )
        print(f"{side}  frames:", call(BIN / "ui-bench", "frames", side), flush=True)
        if side == 4096:
            print("512  slider:", call(BIN / "ui-bench", "slider", 512), flush=True)
            print("100000  calls:", call(BIN / "ui-bench", "calls", 100000), flush=True)


def viewer(side: int) -> None:
    """The slices are the last axis, so that one of them touches every part of the array."""
    coil = np.random.default_rng(1).standard_normal((side, side, 128), np.float32).view(np.complex64)
    np.save("scan.npy", np.broadcast_to(coil, (32, *coil.shape)))
    with x_server():
        print(f"{side}  memory: {peak_bytes(BIN / 'ui-bench', 'view', 'scan.npy') / (32 * coil.nbytes):.2f}x the array")
        print(f"{side}  viewer:", call(BIN / "ui-bench", "view", "scan.npy"), flush=True)
    print(f"{side}  numpy.load: {median_ms(lambda: np.load('scan.npy')):.0f} ms")
