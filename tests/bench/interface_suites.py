"""The Python package, the recorder, and engines behind ssh."""

import json
import shlex
import statistics
import sys
from functools import partial
from pathlib import Path

import numpy as np
from timing import BIN, HERE, call, make_operands, median_ms, peak_bytes, report, x_server


def python(side: int) -> None:
    import torch

    import fftscope

    x, _ = make_operands(side)
    a = (x + 1j * x[::-1]).astype(np.complex64)
    b = a + np.float32(1e-7) * a[::-1, ::-1]
    report(
        side,
        "assert_rounding",
        median_ms(lambda: fftscope.assert_rounding(a, b)),
        NumPy=median_ms(lambda: np.testing.assert_allclose(a, b, atol=1e-5)),
        PyTorch=median_ms(lambda: torch.testing.assert_close(torch.from_numpy(a), torch.from_numpy(b))),
    )
    few = a[0, :64]
    print(
        f"64 values: {median_ms(lambda: fftscope.assert_rounding(few, b[0, :64]), 501):.2f} ms;"
        f" with the input {median_ms(partial(fftscope.assert_rounding, np.fft.fft(few), input=few), 501):.2f} ms"
    )
    timed = "import numpy, time; start = time.perf_counter(); import fftscope; print(time.perf_counter() - start)"
    print(f"import: {1e3 * statistics.median(float(call(sys.executable, '-c', timed)) for _ in range(5)):.0f} ms beyond NumPy")


def record(side: int) -> None:
    """The programs do nothing but complex float32 transforms of 1024x1024. The peer is the same program, unrecorded."""
    recorder = (BIN / "fftscope-cli", "record")
    works = [("fftw-client", "squares", 100, 1), ("fftw-client", "measured-squares", 500, 1)]
    if json.loads(call(BIN / "fftscope-cli", "devices", "--json"))["gpus"]:
        works += [("cufft-client", "squares", 300, 1), ("cufft-client", "squares", 200000, 1000)]
    for client, work, calls, sample in works:
        program = (BIN / client, work, calls)
        report(
            side,
            f"{client} {work}, {calls} calls, --sample {sample}",
            median_ms(partial(call, *recorder, "--sample", sample, "--", *program), 3),
            alone=median_ms(partial(call, *program), 3),
        )
    small = (BIN / "fftw-client", "many")
    added = [median_ms(partial(call, *recorder, "--", *small, n), 3) - median_ms(partial(call, *small, n), 3) for n in (1, 20000)]
    print(f"20000 small calls: {added[1] / 20:.0f} µs more for each, of which {added[0] / 20:.0f} are the start")
    for calls, options in (10**4, ()), (10**6, ()), (10**6, ("--capture", "r.h5")):
        peak = peak_bytes(*recorder, *options, "--", BIN / "fftw-client", "many", calls)
        print(f"{calls} calls {' '.join(options)}: {peak / 2**20:.0f} MiB")


def lockstep(side: int) -> None:
    """Both programs take 300 split steps, the port on another library. The peer is one after the other."""
    has_gpu = json.loads(call(BIN / "fftscope-cli", "devices", "--json"))["gpus"]
    for port in ["scipy", "cupy"] if has_gpu else ["scipy"]:
        for precision in "complex64", "complex128":
            original = [sys.executable, str(HERE / "split_steps.py"), str(side), "numpy", precision]
            commands = shlex.join(original), shlex.join([*original[:3], port, "complex64"])
            report(
                side,
                f"lockstep of NumPy in {precision} and {port}",
                median_ms(partial(call, BIN / "fftscope-cli", "lockstep", *commands), 3),
                in_turn=median_ms(partial(call, "sh", "-c", "; ".join(commands)), 3),
            )


def remote(side: int) -> None:
    """The peer is the same run here, plus ssh alone carrying the bytes that the remote run sent and received.

    FFTW beside FFTW has the same bits, so only hashes come back. Beside the reference, every stage does.
    """
    make_operands(side)
    serve = f"ssh localhost {shlex.quote(str(BIN / 'fftscope-cli'))} serve"
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same", "--engines")
    for other in "fftw", "reference":
        far = (*run, f"{other},far/fftw", "--machine")
        call(*far, f"far=tee sent | {serve} | tee received")
        carry = f"ssh localhost 'cat >/dev/null; cat {Path.cwd()}/received' <sent >/dev/null"
        megabytes = (Path("sent").stat().st_size + Path("received").stat().st_size) / 1e6
        here, ssh = median_ms(partial(call, *run, f"{other},fftw"), 3), median_ms(partial(call, "sh", "-c", carry), 3)
        report(
            side,
            f"beside {other}, {megabytes:.0f} MB",
            median_ms(partial(call, *far, f"far={serve}"), 3),
            local=here,
            local_and_ssh=here + ssh,
        )
    Path("fftscope").mkdir(exist_ok=True)
    with x_server():
        for round_trip_ms in 50, 100:
            delay = shlex.join([sys.executable, str(HERE / "delay.py"), str(round_trip_ms / 2)])
            Path("fftscope/machines").write_text(f"far={delay} | {serve} | {delay}\n")
            print(
                f"512  slider, {round_trip_ms} ms there and back:", call(BIN / "ui-bench", "slider", 512, "reference", "far/fftw")
            )
