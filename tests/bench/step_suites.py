"""Deconvolution and gridding, beside scikit-image, BART and CuPy."""

import json
from functools import partial

import numpy as np
from timing import BIN, CORES, call, make_operands, median_ms, report

ITERATIONS = 20


def make_intensities(side: int) -> tuple[np.ndarray, np.ndarray]:
    x, k = map(np.abs, make_operands(side))
    k /= k.sum()
    np.save("x.npy", x)
    np.save("k.npy", k)
    return x, k


def bench(source: str, step: str, *options: str) -> dict:
    answer = json.loads(call(BIN / "fftscope-cli", "bench", source, "--step", step, "--runs", 5, "--json", *options))
    return {"setup": answer["setup"], **answer["engines"][0]}


def steps(side: int) -> None:
    import scipy.fft
    from skimage.restoration import richardson_lucy

    x, k = make_intensities(side)
    ours = bench("x.npy", f"richardson-lucy k.npy {ITERATIONS}", "--mode", "same", "--engines", "fftw")
    with scipy.fft.set_workers(CORES):
        peer = median_ms(lambda: richardson_lucy(x, k, ITERATIONS, clip=False), 3)
    report(side, "Richardson-Lucy", 1e3 * (ours["setup"] + ours["total"]), skimage=peer)

    call("bart", "traj", "-r", "-x", 512, "-y", 402, "wide")
    call("bart", "scale", 0.5, "wide", "traj")
    call("bart", "phantom", "-k", "-s", 8, "-t", "traj", "kspace")
    bart = median_ms(partial(call, "bart", "nufft", "-a", "-d", "256:256:1", "traj", "kspace", "picture"))
    for step in ("nufft-adjoint", "gridding"):
        ours = bench("kspace.cfl", f"{step} traj.cfl 256x256", "--engines", "fftw")
        report(256, f"{step}, with its tables", 1e3 * (ours["setup"] + ours["total"]), BART=bart)
    run = partial(call, BIN / "fftscope-cli", "run", "kspace.cfl", "--step", "gridding traj.cfl 256x256", "--engines", "fftw")
    report(256, "gridding, judged, whole process", median_ms(run), BART=bart)


def gpu_steps(side: int) -> None:
    import cupy as cp

    x, k = make_intensities(side)
    ours = bench("x.npy", f"richardson-lucy k.npy {ITERATIONS}", "--engines", "cuda:0")
    data, kernel = cp.asarray(x), cp.asarray(k)

    def deconvolve() -> None:
        transfer = cp.fft.rfft2(kernel, x.shape)
        mirrored = transfer.conj()
        estimate = data.copy()
        for _ in range(ITERATIONS):
            blurred = cp.fft.irfft2(cp.fft.rfft2(estimate) * transfer, x.shape)
            estimate *= cp.fft.irfft2(cp.fft.rfft2(data / blurred) * mirrored, x.shape)
        cp.cuda.runtime.deviceSynchronize()

    report(side, "Richardson-Lucy, on the device", 1e3 * ours["timings"]["execute"], CuPy=median_ms(deconvolve, 15))
