"""What every suite of peers.py uses."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

BIN = Path(sys.argv[1]).resolve()

HERE = Path(__file__).resolve().parent

KERNEL = 63

CORES = len(os.sched_getaffinity(0))


def median_ms(work: Callable[[], object], runs: int = 5) -> float:
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def call(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def ours(engine: str, mode: str) -> dict:
    options = ["--kernel", "k.npy", "--mode", mode, "--engines", engine, "--runs", 15, "--json"]
    return json.loads(call(BIN / "fftscope-cli", "bench", "x.npy", *options))["engines"][0]


def report(side: int, work: str, our_ms: float, **peers_ms: float) -> None:
    ratios = "; ".join(f"{name} {ms:.3g} ms, {ms / our_ms:.2f}x" for name, ms in peers_ms.items())
    print(f"{side}  {work}: ours {our_ms:.3g} ms; {ratios}", flush=True)


def peak_bytes(*command: object) -> int:
    call("/usr/bin/time", "-f", "%M", "-o", "peak", *command)
    return 1024 * int(Path("peak").read_text())


def make_operands(side: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(1)
    x = random.standard_normal((side, side), dtype=np.float32)
    k = random.standard_normal((KERNEL, KERNEL), dtype=np.float32)
    np.save("x.npy", x)
    np.save("k.npy", k)
    return x, k


@contextmanager
def x_server() -> Iterator[None]:
    arguments = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24", "-fbdir", "."]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            server.terminate()
