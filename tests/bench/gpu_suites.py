"""Convolutions on a GPU, beside CuPy, PyTorch and bare transforms."""

import json
import sys
from collections.abc import Callable
from functools import partial

from timing import BIN, call, make_operands, median_ms, ours, report

GPU_AGAINST_CPU = """import numpy as np, scipy.fft, scipy.signal, cupy as cp, cupyx.scipy.signal
x, k = np.load('x.npy'), np.load('k.npy')
gpu = cupyx.scipy.signal.fftconvolve(cp.asarray(x), cp.asarray(k), 'same').get()
with scipy.fft.set_workers(-1):
    cpu = scipy.signal.fftconvolve(x, k, 'same')
    exact = scipy.signal.fftconvolve(x.astype(float), k.astype(float), 'same')
for result in cpu, gpu:
    d = result - exact
    print(np.linalg.norm(d) / np.linalg.norm(exact), np.abs(d).max())"""


def gpu(side: int) -> None:
    import cupy as cp
    import cupyx.scipy.fft
    import cupyx.scipy.signal
    import torch

    def synced_ms(work: Callable[[], object]) -> float:
        return median_ms(lambda: (work(), cp.cuda.runtime.deviceSynchronize()), 31)

    x, k = make_operands(side)
    circular, same = ours("cuda:0", "circular"), ours("cuda:0", "same")
    dx, dk = cp.asarray(x), cp.asarray(k)
    transfer = cp.fft.rfft2(dk, x.shape)
    tx, torch_transfer = torch.as_tensor(dx), torch.as_tensor(transfer)
    spectrum, result = cp.empty_like(transfer), cp.empty_like(dx)
    forward = cupyx.scipy.fft.get_fft_plan(dx, value_type="R2C")
    inverse = cupyx.scipy.fft.get_fft_plan(spectrum, shape=x.shape, value_type="C2R")
    report(
        side,
        "circular, on the device",
        1e3 * circular["timings"]["execute"],
        cuFFT=synced_ms(lambda: (forward.fft(dx, spectrum, -1), inverse.fft(spectrum, result, 1))),
        PyTorch=synced_ms(lambda: torch.fft.irfft2(torch.fft.rfft2(tx) * torch_transfer, x.shape)),
        CuPy=synced_ms(lambda: cp.fft.irfft2(cp.fft.rfft2(dx) * transfer, x.shape)),
    )
    convolve = cupyx.scipy.signal.fftconvolve
    report(side, "same, on the device", 1e3 * same["timings"]["execute"], CuPy=synced_ms(lambda: convolve(dx, dk, "same")))
    report(side, "same, host to host", 1e3 * same["total"], CuPy=synced_ms(lambda: convolve(cp.asarray(x), dk, "same").get()))
    run = (BIN / "fftscope-cli", "run", "x.npy", "--kernel", "k.npy", "--mode", "same")
    report(
        side,
        "run, whole process",
        median_ms(partial(call, *run), 3),
        CuPy=median_ms(partial(call, sys.executable, "-c", GPU_AGAINST_CPU), 3),
    )
    if side == 4096:
        print("2048  slider:", call(BIN / "ui-bench", "slider", 2048, "fftw", "cuda:0"), flush=True)


def opencl(side: int) -> None:
    """The peer is a round trip that is not scaled, which runs the same two plans and nothing else."""
    make_operands(side)
    options = ["--op", "roundtrip", "--norm", "none", "--engines", "opencl:0", "--runs", 15, "--json"]
    bare = json.loads(call(BIN / "fftscope-cli", "bench", "x.npy", *options))["engines"][0]
    circular = ours("opencl:0", "circular")
    report(side, "circular, on the device", 1e3 * circular["timings"]["execute"], VkFFT=1e3 * bare["timings"]["execute"])
    print("1024  slider:", call(BIN / "ui-bench", "slider", 1024, "fftw", "opencl:0"), flush=True)
