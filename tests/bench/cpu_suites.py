"""Convolutions, verdicts and series on the CPU, and the memory that they take."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from timing import BIN, CORES, call, make_operands, median_ms, ours, peak_bytes, report

NORMS = """import numpy as np
a, b = np.load('a.npy'), np.load('b.npy')
d = b - a
print(np.linalg.norm(d) / np.linalg.norm(a), np.abs(d).max())"""

BOTH_PRECISIONS = """import numpy as np, scipy.fft, scipy.signal
x, k = np.load('x.npy'), np.load('k.npy')
with scipy.fft.set_workers(-1):
    single = scipy.signal.fftconvolve(x, k, 'same')
    double = scipy.signal.fftconvolve(x.astype(float), k.astype(float), 'same')
d = single - double
print(np.linalg.norm(d) / np.linalg.norm(double), np.abs(d).max())"""

AGAINST_FLOAT64 = """import numpy as np, scipy.fft
exact = scipy.fft.fft2(np.load('x.npy').astype(complex), workers=-1, overwrite_x=True)
for name in 'a.npy', 'b.npy':
    d = np.load(name) - exact
    print(np.linalg.norm(d) / np.linalg.norm(exact), np.abs(d).max())"""

LOOP = """import numpy as np, os
for step in range(len(os.listdir('cpu'))):
    a, b = np.load(f'cpu/{step}.npy'), np.load(f'port/{step}.npy')
    print(np.linalg.norm(b - a) / np.linalg.norm(a))"""


def cpu(side: int) -> None:
    import cv2
    import scipy.fft
    import scipy.signal

    x, k = make_operands(side)
    with scipy.fft.set_workers(CORES):
        report(
            side,
            "convolution, same",
            1e3 * ours("fftw", "same")["total"],
            SciPy=median_ms(lambda: scipy.signal.fftconvolve(x, k, "same")),
            OpenCV=median_ms(lambda: cv2.filter2D(x, -1, k, borderType=cv2.BORDER_CONSTANT)),
        )

    a = (x + 1j * x[::-1]).astype(np.complex64)
    b = a + np.float32(1e-7) * a[::-1, ::-1]
    np.save("a.npy", a)
    np.save("b.npy", b)

    def metrics() -> object:
        error = np.abs(b - a)
        return np.linalg.norm(error), np.linalg.norm(a), error.max(), np.histogram(error, 64)

    timed = json.loads(call(BIN / "core-bench", f"--benchmark_filter=metrics/{side}/", "--benchmark_format=json"))
    report(side, "metrics", timed["benchmarks"][0]["real_time"], NumPy=median_ms(metrics))

    compare = (BIN / "fftscope-cli", "compare", "a.npy", "b.npy")
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same", "--engines", "fftw,reference")
    report(side, "compare", median_ms(lambda: call(*compare)), NumPy=median_ms(lambda: call(sys.executable, "-c", NORMS)))
    report(side, "run", median_ms(lambda: call(*run), 3), SciPy=median_ms(lambda: call(sys.executable, "-c", BOTH_PRECISIONS), 3))
    print(
        f"{side}  memory: compare {peak_bytes(*compare) / (2 * a.nbytes):.2f}x its files;"
        f" run {peak_bytes(*run) / x.nbytes:.1f}x its input",
        flush=True,
    )


def verdict(side: int) -> None:
    """A correct pair with its input, and a pair that has nothing in common, for which every cause is tried."""
    import scipy.fft

    x, _ = make_operands(side)
    z = (x + 1j * x[::-1]).astype(np.complex64)
    for name, values in ("x", z), ("a", scipy.fft.fft2(z)), ("b", scipy.fft.fft2(z, axes=(1, 0))), ("other", side * z[::-1].T):
        np.save(name, np.ascontiguousarray(values))
    passing = median_ms(partial(call, BIN / "fftscope-cli", "compare", "a.npy", "b.npy", "--input", "x.npy"), 3)
    report(side, "compare --input", passing, SciPy=median_ms(partial(call, sys.executable, "-c", AGAINST_FLOAT64), 3))
    unrelated = ("sh", "-c", '"$0" compare a.npy other.npy; test $? = 3', BIN / "fftscope-cli")
    print(
        f"{side}  unrelated: {median_ms(partial(call, *unrelated), 3) / passing:.2f}x as long,"
        f" {peak_bytes(*unrelated) / (2 * z.nbytes):.2f}x its files"
    )


def memory(side: int) -> None:
    """Under a low limit, each command says what it needs. That, and what it holds by then, is set against its real peak."""
    x, _ = make_operands(side)
    np.save("z.npy", x.view(np.complex64))
    np.save("spectrum.npy", np.fft.fft2(x.view(np.complex64)).astype(np.complex64))
    np.savetxt("rows.txt", x[: side // 2], "%.8g")
    np.savetxt("column.txt", x[: side // 4].ravel(), "%.8g")
    np.save("batch.npy", x.reshape(-1, 16))
    np.save("prime.npy", x.ravel()[:2000003])
    idle = peak_bytes(BIN / "fftscope-cli", "run", "pattern:noise::shape=8")
    for words in (
        "run x.npy --kernel k.npy --mode same",
        "run x.npy --op fft",
        "run z.npy --op fft",
        "run x.npy --op roundtrip",
        "run x.npy --engines fftw,opencv",
        "run x.npy --stage product",
        "run x.npy --capture c.h5",
        "run x.npy --op fft --engines fftw,fftw --capture c.h5",
        "run batch.npy --axes 1 --kernel box:3",
        "run batch.npy --axes 1 --op fft",
        "run prime.npy --op fft",
        "compare spectrum.npy --input z.npy --op fft",
        "info rows.txt",
        "info column.txt",
    ):
        command = (BIN / "fftscope-cli", *words.split())
        held = idle + sum(Path(word).stat().st_size for word in words.split() if Path(word).exists() and word != "c.h5")
        # Libraries and stacks take address space too, so the limit comes down until the command refuses.
        for room in range(700 if "opencv" in words else 290, 0, -30):
            limit = f'ulimit -v {held // 1024 + 1024 * room}; OMP_NUM_THREADS=1 exec "$@"'
            refusal = subprocess.run(["sh", "-c", limit, "sh", *map(str, command)], capture_output=True, text=True).stderr
            if said := re.search(r"(?:Running|Reading) \S+ needs ([\d.]+) ([MG])iB", refusal):
                break
        assert said, words
        estimate = held + float(said[1]) * 2 ** (20 if said[2] == "M" else 30)
        print(f"{side}  {words}: {estimate / peak_bytes(*command):.2f}x its peak")


def inference(side: int) -> None:
    """The peer of `compare --input` with nothing stated is the same command with everything stated."""
    import scipy.fft

    x, _ = make_operands(side)
    z = (x + 1j * x[::-1]).astype(np.complex64)
    np.save("x.npy", z)
    works: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "--op fft --axes 0,1 --norm backward": scipy.fft.fft2,
        "--op fft --axes 0 --norm ortho": lambda v: scipy.fft.fft(v, axis=0, norm="ortho"),
        "--op ifft --axes 0,1 --norm ortho --centered": lambda v: scipy.fft.fftshift(
            scipy.fft.ifft2(scipy.fft.ifftshift(v), norm="ortho")
        ),
    }
    inferring = (BIN / "fftscope-cli", "compare", "a.npy", "b.npy", "--input", "x.npy")
    for options, work in works.items():
        np.save("a.npy", work(z))
        np.save("b.npy", work(z.astype(np.complex128)).astype(np.complex64))
        stating = (*inferring, *options.split(), "--keep", "complex")
        report(side, options, median_ms(partial(call, *inferring)), stated=median_ms(partial(call, *stating)))
        print(f"{side}  memory: {peak_bytes(*inferring) / peak_bytes(*stating):.3f}x that when stated", flush=True)


def series(side: int) -> None:
    """The port's rounding grows steadily. The bug is one that no cause explains, which takes longest to diagnose."""
    random = np.random.default_rng(1)
    steps = 200 if side > 64 else 20000
    values, error, bug = random.standard_normal((3, side, 2 * side), np.float32).view(np.complex64)
    for folder in "cpu", "port", "bug":
        Path(folder).mkdir(exist_ok=True)
    for step in range(steps):
        port = values + np.float32(1e-7 * (step + 1)) * error
        for folder, dump in ("cpu", values), ("port", port), ("bug", port + bug * (step >= steps // 2)):
            np.save(f"{folder}/{step}.npy", dump)
    passing = (BIN / "fftscope-cli", "compare", "cpu", "port")

    def failing() -> None:
        assert subprocess.run([*passing[:-1], "bug"], capture_output=True, check=False).returncode == 1

    report(
        side,
        f"{steps} pairs",
        median_ms(lambda: call(*passing)),
        NumPy=median_ms(lambda: call(sys.executable, "-c", LOOP)),
        failing=median_ms(failing),
    )
    print(f"{side}  memory: {peak_bytes(*passing) / 2**20:.0f} MiB, for pairs of {2 * values.nbytes / 2**20:.2g} MiB", flush=True)
